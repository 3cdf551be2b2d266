import { eq } from 'drizzle-orm'
import { database, type Transaction } from '@/db/client'
import { operations, type Plan, parts, resources } from '@/db/schema'
import { type Failure, RESTORED } from '@/lib/core/operation'
import { nextStatus, type StepEvent } from '@/lib/core/step-state'
import { changeRemainingSteps } from '@/lib/engine/operation/claim'
import { wakeIfFree } from '@/lib/engine/operation/queue'
import { begunSteps, type Run } from '@/lib/engine/operation/run'
import { findUndoneWait } from '@/lib/engine/operation/undone-wait'
import { staleReason } from '@/lib/engine/staleness'
import { writeAudit } from '@/lib/store/audit'
import { changeAccount } from '@/lib/store/changes'
import { writeRefusal } from '@/lib/store/guard-rails'
import { findResource } from '@/lib/store/inventory/resource'
import type { Caller } from '../caller'
import { refusedByRail, ServiceError } from '../errors'
import { awaitedColumns, reserveNames, stale } from '../plans/enlist'
import { getOperation } from './get'
import { runFor } from './internal'
import { whyNoRetry } from './outlook'
import type { OperationView } from './views'

const isStopped = ({ operation: { state } }: Run): boolean =>
  state === 'failed' || state === 'blocked' || state === 'cancelled'

/** Goes on from the step that stopped, looking first at what it has done. A second click changes nothing. */
export async function retryOperation(caller: Caller, id: string): Promise<OperationView> {
  const known = await runFor(caller, id)
  const { account, plan } = known
  if (!isStopped(known)) return getOperation(caller, id)
  const refusal = await writeRefusal(plan, caller.id)
  if (refusal) throw refusedByRail(refusal, account.id)
  // The server that made a backup may have gone on with any step.
  const begun = known.operation.failure?.code === RESTORED ? plan.steps : begunSteps(known)
  const reason = (await whyNoRetry(database(), known)) ?? (await staleReason(account, plan, begun))
  if (reason) throw needsNewPlan(reason, plan)
  const undone = await findUndoneWait(known)
  if (undone)
    throw undone.type === 'stale' ? needsNewPlan(undone.message, plan) : new ServiceError('conflict', undone.message)

  await changeAccount(account.id, async (tx) => {
    const run = await runFor(caller, id, tx)
    if (!isStopped(run)) return
    const superseded = await whyNoRetry(tx, run)
    if (superseded) throw needsNewPlan(superseded, plan)
    await reopen(tx, run)
    const { operation } = run
    await tx
      .update(operations)
      .set({
        state: 'queued',
        failure: null,
        finishedAt: null,
        cancelRequested: false,
        actorId: caller.id,
        actorEmail: caller.email,
      })
      .where(eq(operations.id, operation.id))
    const target = { id: operation.resourceId, name: plan.name }
    await writeAudit(tx, caller, {
      action: 'operation.retry',
      account,
      target,
      detail: { operationId: operation.id, title: plan.title },
    })
    await wakeIfFree(tx, [operation])
  })
  return getOperation(caller, id)
}

function needsNewPlan(reason: string, plan: Plan): ServiceError {
  const extra = { planId: plan.id, replan: `/api/v1/plans/${plan.id}/replan` }
  return new ServiceError('stale', `${reason} Make a new plan.`, [], extra)
}

function retryEvent(failure: Failure | null, isNext: boolean): StepEvent {
  if (failure?.code === RESTORED) return 'retry-restored'
  const wasWatching = isNext && (failure?.type === 'denied' || failure?.type === 'unreachable')
  return wasWatching ? 'retry-watching' : 'retry'
}

async function reopen(tx: Transaction, { operation, plan }: Run): Promise<void> {
  const row = await findResource(tx, operation.resourceId)
  if (plan.action === 'create' && row?.goneAt) {
    if (row.applied) throw stale(`${plan.name} has been deleted since this operation.`)
    await reserveNames(tx, [plan])
    await tx
      .update(resources)
      .set({ ...awaitedColumns(plan), cloudId: null })
      .where(eq(resources.id, row.id))
    await tx.update(parts).set({ leftAt: null }).where(eq(parts.resourceId, row.id))
    await tx.update(operations).set({ ref: plan.ref }).where(eq(operations.id, operation.id))
  } else if (plan.action === 'create' && !row?.applied) {
    throw stale(`${plan.name} is no longer managed by Nodeyard.`)
  }
  await changeRemainingSteps(tx, operation.id, (step, isNext) => {
    const status = nextStatus(step, retryEvent(operation.failure, isNext))
    const startedAt = isNext && status.state !== 'pending' ? new Date() : null
    return { ...status, retryCount: 0, startedAt, finishedAt: null }
  })
}
