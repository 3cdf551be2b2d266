import { explainOutage } from '@/db/failure'
import type { StepRow } from '@/db/schema'
import { isCloudError, isPassing } from '@/lib/core/cloud-error'
import { type Failure, isWait } from '@/lib/core/operation'
import type { Recovery, StepResult } from '@/lib/core/step'
import { nextStatus } from '@/lib/core/step-state'
import { writeRefusal } from '@/lib/store/guard-rails'
import { failureOf } from '../failure'
import { staleReason } from '../staleness'
import { backoffDelay, pollDelay, type Timing } from '../timing'
import { callStep } from './call'
import { recordLateCreate } from './duplicate'
import { stopOperation } from './finish'
import { recordResult, recordStep } from './record'
import { begunSteps, type StepRun } from './run'
import { findUndoneWait } from './undone-wait'

/** `go-on`: there is more to do at once. `polling`: the cloud is at work, and a later job will look again. */
export type Next = 'go-on' | 'polling' | 'stop'

/** Takes the operation's present step one call further. */
export async function moveStep(run: StepRun, timing: Timing): Promise<Next> {
  const { operation, plan, step } = run
  const planned = plan.steps[step.position]
  if (operation.cancelRequested && (step.state === 'pending' || (planned && isWait(planned)))) {
    await stopOperation(run, { state: 'cancelled' })
    return 'stop'
  }
  if (step.state === 'pending') return start(run, timing)
  return step.state === 'running' ? poll(run, timing) : recover(run, timing)
}

const ageOf = (step: StepRow): number => (step.startedAt ? Date.now() - step.startedAt.getTime() : 0)

/** Asked only after a look at the cloud, so that a server which was down for a weekend first learns what happened. */
const isOverdue = (step: StepRow, timing: Timing): boolean => ageOf(step) > timing.stepDeadlineMs

const overdue = (waitingFor?: string): Failure => ({
  type: 'unreachable',
  message: `This step did not finish in time.${waitingFor ? ` It was waiting: ${waitingFor}` : ''}`,
})

async function start(run: StepRun, timing: Timing): Promise<Next> {
  const { operation, plan, account, step } = run
  const refusal = await writeRefusal(plan, operation.actorId)
  if (refusal) return fail(run, { type: 'refused', ...refusal })
  // A wait can take hours, and lets other operations pass, so the plan is checked again after each.
  const previous = plan.steps[step.position - 1]
  if (!previous || isWait(previous)) {
    try {
      const message = await staleReason(account, plan, begunSteps(run))
      const failure = message ? { type: 'stale' as const, message } : await findUndoneWait(run)
      if (failure) return await fail(run, failure)
    } catch (error) {
      return setBack(run, error, timing)
    }
  }

  const claimed = await recordStep(run, {
    change: { ...nextStatus(step, 'send'), startedAt: step.startedAt ?? new Date() },
    isSending: true,
  })
  if (!claimed) return 'stop'
  const sending = { ...run, step: claimed }
  let isPartWay = false
  const markPartWay = (): void => {
    isPartWay = true
  }
  let result: StepResult
  try {
    result = await callStep(sending, (definition, context) => definition.start(context), markPartWay)
  } catch (error) {
    if (isCloudError(error) && error.type !== 'outcome-unknown') {
      const status = nextStatus(claimed, isPartWay ? 'turned-away-part-way' : 'turned-away')
      return setBack(sending, error, timing, status)
    }
    if (explainOutage(error)) throw error
    const { message } = failureOf(error, { operationId: operation.id })
    if (isOverdue(step, timing) && step.delivery !== 'none') return fail(sending, overdue(message))
    if (!isCloudError(error) && step.retryCount > 0) return fail(sending, { type: 'internal', message })
    const waitingFor = `No reply, so looking whether it happened. ${message}`
    const change = { waitingFor, retryCount: step.retryCount + 1 }
    await recordStep(sending, { change, delayMs: backoffDelay(timing, step.retryCount) })
    return 'stop'
  }
  const next = await accept(sending, result, timing, true)
  if (next === 'stop' && result.cloudId) await recordLateCreate(sending, result.cloudId)
  return next
}

async function poll(run: StepRun, timing: Timing): Promise<Next> {
  let result: StepResult
  try {
    result = await callStep(run, (definition, context) => definition.poll(context, run.step.handle?.value ?? null))
  } catch (error) {
    return setBack(run, error, timing)
  }
  return accept(run, result, timing)
}

async function recover(taken: StepRun, timing: Timing): Promise<Next> {
  // Claimed first, so that a worker which has yet to send this step never will.
  const step = await recordStep(taken, { change: {} })
  if (!step) return 'stop'
  const run = { ...taken, step }
  let found: Recovery & { resendable: boolean }
  try {
    found = await callStep(run, async (definition, context) => ({
      ...(await definition.recover(context)),
      resendable: definition.resendable,
    }))
  } catch (error) {
    return setBack(run, error, timing)
  }
  if (found.state === 'running' || found.state === 'done') return accept(run, found, timing)

  if (step.state === 'sending') {
    const mayResend = found.state === 'absent' && found.resendable
    const graceMs = mayResend ? timing.resendGraceMs : timing.askGraceMs
    const graceLeftMs = (step.sentAt?.getTime() ?? 0) + graceMs - Date.now()
    if (graceLeftMs > 0) {
      const waitingFor = 'No reply, and no trace of it yet. Looking again before anything is sent twice.'
      const delayMs = Math.min(graceLeftMs, pollDelay(timing, ageOf(step)) * 4)
      await recordStep(run, { change: { waitingFor }, delayMs })
      return 'stop'
    }
    if (!mayResend) {
      const message =
        found.state === 'undecided' ? found.reason : 'The cloud never replied, and shows no trace of this step.'
      await stopOperation(run, { state: 'blocked', failure: { type: 'undecided', message } })
      return 'stop'
    }
  }
  // The cloud would answer the old token with the attempt that it gave up on.
  const token = step.delivery === 'accepted' ? crypto.randomUUID() : step.token
  return (await recordStep(run, { change: { ...nextStatus(step, 'no-trace'), token } })) ? 'go-on' : 'stop'
}

async function accept(run: StepRun, result: StepResult, timing: Timing, isReply = false): Promise<Next> {
  if (result.state === 'running' && run.step.state === 'running' && isOverdue(run.step, timing)) {
    return fail(run, overdue(result.waitingFor))
  }
  if (!(await recordResult(run, result, pollDelay(timing, ageOf(run.step)), isReply))) return 'stop'
  return result.state === 'done' ? 'go-on' : 'polling'
}

/** Waits out an error that passes, and fails the operation on any other. */
async function setBack(run: StepRun, error: unknown, timing: Timing, change: Partial<StepRow> = {}): Promise<Next> {
  const { step, operation } = run
  // Our own database's trouble says nothing of the operation, so the job is simply tried again.
  if (explainOutage(error)) throw error
  if (!isCloudError(error) || !isPassing(error)) {
    return fail(run, failureOf(error, { operationId: operation.id }))
  }
  if (isOverdue(step, timing)) return fail(run, overdue(error.message))
  const waiting = {
    ...change,
    waitingFor: error.message,
    retryCount: step.retryCount + 1,
    startedAt: step.startedAt ?? new Date(),
  }
  const delayMs = backoffDelay(timing, step.retryCount, error.detail.retryAfterMs)
  await recordStep(run, { change: waiting, delayMs })
  return 'stop'
}

async function fail(run: StepRun, failure: Failure): Promise<Next> {
  await stopOperation(run, { state: 'failed', failure })
  return 'stop'
}
