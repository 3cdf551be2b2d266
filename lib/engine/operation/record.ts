import { eq } from 'drizzle-orm'
import type { Transaction } from '@/db/client'
import { type Operation, operations, resources, type StepRow } from '@/db/schema'
import { writeTogether } from '@/db/write-together'
import { stableJson } from '@/lib/core/json'
import type { StepFacts, StepResult } from '@/lib/core/step'
import { nextStatus } from '@/lib/core/step-state'
import { changeTogether } from '@/lib/store/change-together'
import { markGone } from '@/lib/store/inventory/gone'
import { moveNodes } from '@/lib/store/inventory/nodes'
import { findByCloudId } from '@/lib/store/inventory/resource'
import { enqueueEach } from '@/lib/store/jobs'
import { recordParts } from '@/lib/store/parts'
import { type StepUpdate, updateSteps } from './claim'
import { claimLateCreate } from './duplicate'
import type { StepRun } from './run'

/** Stores what a step reported, with the job for its next poll. False when another worker has the step. */
export async function recordResult(
  run: StepRun,
  result: StepResult,
  pollMs: number,
  isReply: boolean,
): Promise<boolean> {
  const { step } = run
  const shown: Partial<StepRow> =
    result.state === 'done'
      ? {
          ...nextStatus(step, 'finished'),
          waitingFor: null,
          progress: null,
          note: result.note ?? null,
          finishedAt: new Date(),
        }
      : {
          ...nextStatus(step, 'accepted'),
          waitingFor: result.waitingFor ?? null,
          progress: result.progress ?? null,
          handle: { value: result.handle },
        }
  const change = { ...shown, requestId: step.requestId ?? result.requestId ?? null, retryCount: 0 }
  const delayMs = result.state === 'running' ? pollMs : undefined

  const { cloudId, outputs, made, left, removed } = result
  const facts = cloudId || outputs || made || left || removed ? result : undefined
  return Boolean(await recordStep(run, { change, isReply, delayMs, facts }))
}

interface StepChange extends StepUpdate {
  run: StepRun
  /** Until its next job. Unset, it gets none. */
  delayMs?: number
  facts?: StepFacts
  /** The time of sending is noted once the account's lock is held, as the grace for a lost reply counts from it. */
  isSending?: boolean
}

async function writeChanges(tx: Transaction, changes: StepChange[]): Promise<(StepRow | undefined)[]> {
  const sentAt = new Date()
  const stamped = changes.map((each) => (each.isSending ? { ...each, change: { ...each.change, sentAt } } : each))
  const rows = await updateSteps(tx, stamped)
  const made = changes.filter((_change, index) => rows[index])
  for (const { run, facts } of made) if (facts) await recordFacts(tx, run, facts)
  const delays = made.flatMap(({ run, delayMs }) => (delayMs === undefined ? [] : [[run.operation.id, delayMs]]))
  await enqueueEach(tx, 'advance', Object.fromEntries(delays))
  return rows
}

const ofSteps = { subjectOf: ({ run }: StepChange) => run.operation.id, write: writeChanges }
const [recordAloud, recordQuietly] = [changeTogether(ofSteps), changeTogether({ ...ofSteps, isQuiet: true })]

/** Answers the step as it now is, unless another worker has it. A poll that learned nothing wakes no page. */
export function recordStep(run: StepRun, given: Omit<StepChange, 'run' | 'step'>): Promise<StepRow | undefined> {
  const { step } = run
  const isNews = given.facts || stableJson({ ...step, ...given.change }) !== stableJson(step)
  return (isNews ? recordAloud : recordQuietly)(run.operation.accountId, { ...given, run, step })
}

async function recordFacts(tx: Transaction, { operation, plan, step }: StepRun, facts: StepFacts): Promise<void> {
  await recordParts(tx, operation, facts)
  const { cloudId } = facts
  const { ref, successor } = operation
  const learned: Partial<Operation> = facts.outputs ? { outputs: { ...operation.outputs, ...facts.outputs } } : {}
  if (cloudId !== undefined) {
    if (successor && plan.steps[step.position]?.target === 'successor') learned.successor = { ...successor, cloudId }
    // A retry may have had to discard what the cloud gave up on, and make it again.
    else if (ref.cloudId === null || (plan.action === 'create' && ref.cloudId !== cloudId))
      learned.ref = { ...ref, cloudId }
  }
  await writeTogether(tx, [
    cloudId !== undefined && claimLateCreate(tx, operation.accountId, cloudId),
    Object.keys(learned).length > 0 && tx.update(operations).set(learned).where(eq(operations.id, operation.id)),
  ])
  if (learned.ref?.cloudId) await bindResource(tx, operation, learned.ref.cloudId)
}

/** Points the operation's row at a cloud resource. A row that a listing has made for it meanwhile gives way. */
export async function bindResource(
  tx: Transaction,
  owner: { accountId: string; resourceId: string },
  cloudId: string,
): Promise<void> {
  const discovered = await findByCloudId(tx, owner.accountId, cloudId)
  if (discovered?.id === owner.resourceId) return
  if (discovered) {
    await moveNodes(tx, discovered.id, owner.resourceId)
    await markGone(tx, [discovered.id], discovered.observedOrder)
    await tx.update(resources).set({ applied: null, cloudId: null }).where(eq(resources.id, discovered.id))
  }
  await tx
    .update(resources)
    .set({ cloudId, incarnation: null, digest: null, goneAt: null })
    .where(eq(resources.id, owner.resourceId))
}
