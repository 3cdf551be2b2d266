import { database } from '@/db/client'
import { CloudError } from '@/lib/core/cloud-error'
import { mapStrings } from '@/lib/core/json'
import { secretsIn } from '@/lib/core/secrets'
import { shapeOf } from '@/lib/core/shape'
import type { Recovery, Step, StepContext } from '@/lib/core/step'
import { storable } from '@/lib/core/storable'
import { kindOf } from '@/lib/providers/specs'
import { writeRefusal } from '@/lib/store/guard-rails'
import { openSecrets } from '@/lib/store/secrets'
import { openAccount } from '../connections'
import { bootstrapTokenOf } from '../kubernetes/join-steps'
import { scrubError, scrubMessage } from '../scrubbing'
import { withWritePermit } from '../write-permit'
import { isStillHeld } from './claim'
import { ownSteps } from './own-steps'
import type { StepRun } from './run'

/** Calls into a driver's step, with its secrets open for that call alone, and scrubbed from all that comes back. */
export async function callStep<Result extends Recovery>(
  run: StepRun,
  invoke: (step: Step, context: StepContext) => Promise<Result>,
  onPartWay?: () => void,
): Promise<Result> {
  const { operation, plan, account, step } = run
  const shape = shapeOf(kindOf(plan.kind).schema)
  const { connection, secrets } = await openAccount(account)
  const opened = await openSecrets(
    database(),
    [plan.before, plan.after].flatMap((spec) => secretsIn(shape, spec ?? {})),
  )

  const planned = plan.steps[step.position]
  const definition = planned && (connection.steps[planned.type] ?? ownSteps(run, connection)[planned.type])
  if (!planned || !definition) throw new CloudError('failed', 'This release cannot run this step. Make a new plan.')
  const ticket = planned.ticket && {
    ...planned.ticket,
    token: opened.get(planned.ticket.token ?? '') ?? bootstrapTokenOf(operation.id),
  }
  const hidden = [...secrets, ...opened.values(), ...(ticket ? [ticket.token] : [])]
  const context: StepContext = {
    input: mapStrings(planned.input, (text) => opened.get(text) ?? text),
    ref: (planned.target === 'successor' ? operation.successor : null) ?? operation.ref,
    token: step.token,
    operationId: operation.id,
    outputs: operation.outputs,
    startedAt: step.startedAt?.getTime() ?? Date.now(),
    ticket,
  }

  try {
    const result = await withWritePermit(
      () => checkWrite(run),
      () => invoke(definition, context),
      onPartWay,
    )
    const words = Object.entries(result).filter(([key, text]) => ['waitingFor', 'note', 'reason'].includes(key) && text)
    return { ...storable(result), ...Object.fromEntries(words.map(([key, text]) => [key, scrubMessage(text, hidden)])) }
  } catch (error) {
    throw scrubError(error, hidden)
  }
}

async function checkWrite({ plan, operation, step }: StepRun): Promise<void> {
  const refusal = await writeRefusal(plan, operation.actorId)
  if (refusal) throw new CloudError('denied', refusal.message, { code: refusal.code })
  // Last, so that a worker which was frozen for a while learns here that it has been replaced.
  if (!(await isStillHeld(step))) throw new CloudError('busy', 'Another worker has taken over.')
}
