import { eq } from 'drizzle-orm'
import type { Queryable, Transaction } from '@/db/client'
import { type Account, approvals, operations, type Plan, steps } from '@/db/schema'
import { writeTogether } from '@/db/write-together'
import { holdOf } from '@/lib/core/queue'
import { closeOperation } from '@/lib/engine/operation/finish'
import { needsLock, wakeIfFree } from '@/lib/engine/operation/queue'
import { loadRun } from '@/lib/engine/operation/run'
import { kindOf } from '@/lib/providers/specs'
import { needsApproval } from '@/lib/store/approval-rule'
import { auditInsert } from '@/lib/store/audit'
import type { Caller } from '../caller'
import { enlistResource } from './enlist'
import { maskedChanges } from './view'

export async function operationOf(db: Queryable, plan: Plan): Promise<string | undefined> {
  const [operation] = await db.select({ id: operations.id }).from(operations).where(eq(operations.planId, plan.id))
  return operation?.id
}

interface Start {
  account: Account
  plan: Plan
  note?: string | null
  /** The files that a new resource comes from. */
  fileSet?: string | null
}

/** Call it in a transaction of the plan's account. For a plan that has been applied, it answers the same operation. */
export async function startOperation(
  tx: Transaction,
  caller: Caller,
  { account, plan, note, fileSet }: Start,
): Promise<string> {
  const twin = await operationOf(tx, plan)
  if (twin) return twin
  const resource = await enlistResource(tx, plan, fileSet)
  // No cloud stands behind a joined pool's cluster, to take one change at a time.
  const [id, lockKey] = [crypto.randomUUID(), (kindOf(plan.kind).joins ? null : plan.clusterId) ?? resource.id]
  const [approval] = needsApproval(account, plan)
    ? await tx.select().from(approvals).where(eq(approvals.planId, plan.id))
    : []
  const changes = maskedChanges(plan)
  await writeTogether(tx, [
    resource.insert,
    tx.insert(operations).values({
      id,
      planId: plan.id,
      accountId: account.id,
      resourceId: resource.id,
      lockKey,
      needsLock: needsLock(plan, 0),
      hold: holdOf(plan),
      state: 'queued',
      ref: plan.ref,
      successor: plan.successor,
      actorId: caller.id,
      actorEmail: caller.email,
    }),
    plan.steps.length > 0 &&
      tx.insert(steps).values(plan.steps.map((_step, position) => ({ operationId: id, position }))),
    auditInsert(tx, caller, {
      action: 'plan.apply',
      account,
      target: { id: resource.id, name: plan.name },
      before: Object.fromEntries(changes.map(({ path, before }) => [path, before])),
      after: Object.fromEntries(changes.map(({ path, after }) => [path, after])),
      detail: {
        title: plan.title,
        author: plan.authorEmail,
        approver: approval?.deciderEmail ?? undefined,
        planId: plan.id,
        rolloutId: plan.rolloutId ?? undefined,
        note: note ?? undefined,
        operationId: id,
        nodes: { before: plan.nodesBefore, after: plan.nodesAfter },
      },
    }),
  ])
  const withoutWork = plan.action === 'none' && (await loadRun(tx, id))
  if (withoutWork) await closeOperation(tx, withoutWork, { state: 'succeeded' })
  else await wakeIfFree(tx, { id, lockKey })
  return id
}
