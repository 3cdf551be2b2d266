import { and, asc, eq, isNotNull, ne, type SQL } from 'drizzle-orm'
import type { Transaction } from '@/db/client'
import { operations, steps } from '@/db/schema'
import type { Failure } from '@/lib/core/operation'
import { writeAudit } from '@/lib/store/audit'
import { announceEnding, changeAccount } from '@/lib/store/changes'
import { enqueue } from '@/lib/store/jobs'
import { log } from '@/lib/store/log'
import { observeResource, type Reading, readResource } from '../observe'
import { isUntouched, updateStep } from './claim'
import { wakeFirstInLine } from './queue'
import type { Run } from './run'
import { settleResource } from './settle'

export type Ending = { state: 'succeeded' | 'cancelled' } | { state: 'failed' | 'blocked'; failure: Failure }

/** Ends a running operation, in one transaction with the last look at its resource. */
export async function finishOperation(run: Run, ending: Ending, held?: SQL): Promise<void> {
  const { operation, step } = run
  const reading = ending.state === 'blocked' ? undefined : await lastReading(run, ending.state === 'succeeded')
  await changeAccount(operation.accountId, async (tx) => {
    if ((await tx.$count(operations, and(eq(operations.id, operation.id), eq(operations.state, 'running')))) === 0)
      return
    const change = ending.state === 'failed' ? { state: 'failed' as const, finishedAt: new Date() } : {}
    if (step && !(await updateStep(tx, held ?? isUntouched(step), { ...change, waitingFor: null }))) return
    await closeOperation(tx, run, ending, reading)
  })
}

async function lastReading({ operation, plan, account }: Run, succeeded: boolean): Promise<Reading | undefined> {
  if (plan.steps.length === 0 || plan.verb === 'clean-up' || (succeeded && plan.action === 'delete')) return undefined
  if (!succeeded && operation.ref.cloudId === null) return undefined
  try {
    if (!succeeded && operation.successor?.cloudId) await observeResource(account, operation.successor)
    return await readResource(account, (succeeded ? operation.successor : null) ?? operation.ref)
  } catch (error) {
    // Without the read, the resource's id or what the cloud filled in would be lost, so the job tries again.
    if (succeeded) throw error
    log.warn({ operationId: operation.id, err: error }, 'the resource could not be read after its operation')
    return undefined
  }
}

export async function closeOperation(tx: Transaction, run: Run, ending: Ending, reading?: Reading): Promise<void> {
  const { operation, plan, account } = run
  const failure = 'failure' in ending ? ending.failure : null
  const isOver = ending.state !== 'blocked'
  const ofOperation = eq(steps.operationId, operation.id)
  if (isOver) await settleResource(tx, run, ending.state === 'succeeded', reading)
  if (ending.state === 'cancelled') {
    await tx
      .update(steps)
      .set({ state: 'skipped', waitingFor: null })
      .where(and(ofOperation, ne(steps.state, 'done')))
  }
  await tx
    .update(operations)
    .set({ state: ending.state, failure, finishedAt: isOver ? new Date() : null })
    .where(eq(operations.id, operation.id))

  const sent = await tx
    .select({ id: steps.requestId })
    .from(steps)
    .where(and(ofOperation, isNotNull(steps.requestId)))
    .orderBy(asc(steps.position))
  await writeAudit(
    tx,
    { id: operation.actorId, email: operation.actorEmail },
    {
      action: 'operation.end',
      outcome: ending.state === 'succeeded' ? 'done' : 'failed',
      account,
      target: { id: operation.resourceId, name: plan.name },
      detail: {
        operationId: operation.id,
        title: plan.title,
        state: ending.state,
        failure,
        requestIds: sent.map(({ id }) => id),
      },
    },
  )
  await announceEnding(tx, operation.id)
  await wakeFirstInLine(tx, operation.lockKey)
  // A cluster's pools, a host's free space and the leftovers show only in a listing.
  const changedAround = operation.lockKey === operation.resourceId || ending.state !== 'succeeded'
  if (changedAround && plan.steps.length > 0) await enqueue(tx, 'sync', account.id)
  log.info({ operationId: operation.id, state: ending.state, failure: failure ?? undefined }, 'operation ended')
}
