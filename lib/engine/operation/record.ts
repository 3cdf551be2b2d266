import { eq, type SQL } from 'drizzle-orm'
import { database, type Transaction } from '@/db/client'
import { operations, resources, type StepRow } from '@/db/schema'
import { stableJson } from '@/lib/core/json'
import type { StepFacts, StepResult } from '@/lib/core/step'
import { changeAccount } from '@/lib/store/changes'
import { markGone } from '@/lib/store/inventory/gone'
import { moveNodes } from '@/lib/store/inventory/nodes'
import { findByCloudId } from '@/lib/store/inventory/resource'
import { enqueue } from '@/lib/store/jobs'
import { recordParts } from '@/lib/store/parts'
import { updateStep } from './claim'
import { claimLateCreate } from './duplicate'
import type { StepRun } from './run'

/** Stores what a step reported, with the job for its next poll. False when another worker has the step. */
export async function recordResult(
  run: StepRun,
  held: SQL | undefined,
  result: StepResult,
  pollMs: number,
): Promise<boolean> {
  const { step, operation } = run
  const shown: Partial<StepRow> =
    result.state === 'done'
      ? { state: 'done', waitingFor: null, progress: null, note: result.note ?? null, finishedAt: new Date() }
      : {
          state: 'running',
          waitingFor: result.waitingFor ?? null,
          progress: result.progress ?? null,
          handle: { value: result.handle },
        }

  const { cloudId, outputs, made, left, removed } = result
  const isNews = cloudId || outputs || made || left || removed || stableJson({ ...step, ...shown }) !== stableJson(step)
  const work = async (tx: Transaction): Promise<boolean> => {
    const requestId = step.requestId ?? result.requestId
    if (!(await updateStep(tx, held, { ...shown, requestId, sentAt: null, setbacks: 0 }))) return false
    await recordFacts(tx, run, result)
    if (result.state === 'running') await enqueue(tx, 'advance', operation.id, pollMs)
    return true
  }
  // A poll that learned nothing wakes no page.
  return isNews ? changeAccount(operation.accountId, work) : database().transaction(work)
}

/** Leaves the step for a later job, saying what it waits for. */
export async function recordWait(
  run: StepRun,
  held: SQL | undefined,
  change: Partial<StepRow>,
  delayMs: number,
): Promise<void> {
  await changeAccount(run.account.id, async (tx) => {
    if (await updateStep(tx, held, change)) await enqueue(tx, 'advance', run.operation.id, delayMs)
  })
}

async function recordFacts(tx: Transaction, { operation, plan, step }: StepRun, facts: StepFacts): Promise<void> {
  await recordParts(tx, operation, facts)
  const isOperation = eq(operations.id, operation.id)
  if (facts.outputs)
    await tx
      .update(operations)
      .set({ outputs: { ...operation.outputs, ...facts.outputs } })
      .where(isOperation)

  const { cloudId } = facts
  if (cloudId === undefined) return
  await claimLateCreate(tx, operation.accountId, cloudId)
  if (operation.successor && plan.steps[step.position]?.target === 'successor') {
    await tx
      .update(operations)
      .set({ successor: { ...operation.successor, cloudId } })
      .where(isOperation)
  } else if (operation.ref.cloudId === null || (plan.action === 'create' && operation.ref.cloudId !== cloudId)) {
    // A retry may have had to discard what the cloud gave up on, and make it again.
    await tx
      .update(operations)
      .set({ ref: { ...operation.ref, cloudId } })
      .where(isOperation)
    await bindResource(tx, operation, cloudId)
  }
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
