import { and, eq, gt, ne } from 'drizzle-orm'
import { database, type Queryable, type Transaction } from '@/db/client'
import { operations, parts, plans, resources } from '@/db/schema'
import { isUntouched, updateStep } from '@/lib/engine/operation/claim'
import { wakeIfFirst } from '@/lib/engine/operation/queue'
import type { Run } from '@/lib/engine/operation/run'
import { staleReason } from '@/lib/engine/staleness'
import { writeAudit } from '@/lib/store/audit'
import { changeAccount } from '@/lib/store/changes'
import { writeRefusal } from '@/lib/store/guard-rails'
import { findResource } from '@/lib/store/inventory/resource'
import type { Caller } from '../caller'
import { Denial } from '../errors'
import { awaitedColumns, reserveName, stale } from '../plans/enlist'
import { getOperation } from './get'
import { runFor } from './internal'
import type { OperationView } from './views'

const isStopped = ({ operation }: Run): boolean => operation.state === 'failed' || operation.state === 'blocked'

/** Goes on from the step that stopped, looking first at what it has done. A second click changes nothing. */
export async function retryOperation(caller: Caller, id: string): Promise<OperationView> {
  const known = await runFor(caller, id)
  const { account, plan } = known
  if (known.operation.state === 'cancelled') throw stale('This operation was cancelled.')
  if (!isStopped(known)) return getOperation(caller, id)
  const refusal = await writeRefusal(database(), plan, caller.id)
  if (refusal) throw new Denial('forbidden', refusal, account.id)
  const reason =
    known.operation.failure?.type === 'stale' ? known.operation.failure.message : await staleReason(account, plan, true)
  if (reason) throw stale(reason)

  await changeAccount(account.id, async (tx) => {
    const run = await runFor(caller, id, tx)
    if (!isStopped(run)) return
    await refuseSuperseded(tx, run)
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
    await wakeIfFirst(tx, operation)
  })
  return getOperation(caller, id)
}

async function refuseSuperseded(db: Queryable, { operation }: Run): Promise<void> {
  const [later] = await db
    .select({ title: plans.title })
    .from(operations)
    .innerJoin(plans, eq(plans.id, operations.planId))
    .where(
      and(
        eq(operations.resourceId, operation.resourceId),
        gt(operations.position, operation.position),
        ne(plans.action, 'none'),
      ),
    )
    .limit(1)
  if (later) throw stale(`"${later.title}" has been applied since this operation.`)
}

async function reopen(tx: Transaction, { operation, plan, step }: Run): Promise<void> {
  const row = await findResource(tx, operation.resourceId)
  if (plan.action === 'create' && row?.goneAt) {
    if (row.applied) throw stale(`${plan.name} has been deleted since this operation.`)
    await reserveName(tx, plan)
    await tx
      .update(resources)
      .set({ ...awaitedColumns(plan), cloudId: null })
      .where(eq(resources.id, row.id))
    await tx.update(parts).set({ leftAt: null }).where(eq(parts.resourceId, row.id))
    await tx.update(operations).set({ ref: plan.ref }).where(eq(operations.id, operation.id))
  } else if (plan.action === 'create' && !row?.applied) {
    throw stale(`${plan.name} is no longer managed by Nodeyard.`)
  }
  if (!step) return
  // Where only the watching failed, the cloud's own operation is still the one to watch.
  const wasWatching = step.handle !== null && ['denied', 'unreachable'].includes(operation.failure?.type ?? '')
  const wasSent = step.startedAt !== null
  const state = wasWatching ? 'running' : wasSent ? 'sending' : 'pending'
  await updateStep(tx, isUntouched(step), {
    state,
    sentAt: null,
    setbacks: 0,
    startedAt: wasSent ? new Date() : null,
    finishedAt: null,
  })
}
