import { isAmong } from '@/db/among'
import type { Queryable, Transaction } from '@/db/client'
import { type Account, approvals, operations, type Plan, resources, steps } from '@/db/schema'
import { writeTogether } from '@/db/write-together'
import { holdOf } from '@/lib/core/queue'
import { closeOperations } from '@/lib/engine/operation/finish'
import { needsLock, wakeIfFree } from '@/lib/engine/operation/queue'
import { loadRun } from '@/lib/engine/operation/run'
import { kindOf } from '@/lib/providers/specs'
import { needsApproval } from '@/lib/store/approval-rule'
import { type Actor, type AuditEntry, auditInsert } from '@/lib/store/audit'
import type { Caller } from '../caller'
import { awaitedRow, refuseOvertaken, reserveNames } from './enlist'
import { maskedChanges } from './view'

export interface Start {
  caller: Caller
  account: Account
  plan: Plan
  note?: string | null
  /** The files that a new resource comes from. */
  fileSet?: string | null
}

/** With the keys of its operation. */
type Started = Start & { id: string; resourceId: string; lockKey: string }

const planIdsOf = (starts: Pick<Start, 'plan'>[]): string[] => starts.map(({ plan }) => plan.id)

/** The operations of those plans that have been applied, by the plan's id. */
export async function operationsOf(db: Queryable, planIds: string[]): Promise<Map<string, string>> {
  const { id, planId } = operations
  const rows = await db.select({ id, planId }).from(operations).where(isAmong(planId, planIds))
  return new Map(rows.map((row) => [row.planId, row.id]))
}

async function approversOf(tx: Transaction, starts: Start[]): Promise<Map<string, string | null>> {
  const ids = planIdsOf(starts.filter(({ account, plan }) => needsApproval(account, plan)))
  const rows = ids.length > 0 ? await tx.select().from(approvals).where(isAmong(approvals.planId, ids)) : []
  return new Map(rows.map(({ planId, deciderEmail }) => [planId, deciderEmail]))
}

function withKeys(start: Start): Started {
  const { kind, clusterId } = start.plan
  const resourceId = start.plan.resourceId ?? crypto.randomUUID()
  // No cloud stands behind a joined pool's cluster, to take one change at a time.
  const lockKey = (kindOf(kind).joins ? null : clusterId) ?? resourceId
  return { ...start, id: crypto.randomUUID(), resourceId, lockKey }
}

const operationRow = ({ id, resourceId, lockKey, plan, caller }: Started): typeof operations.$inferInsert => ({
  id,
  planId: plan.id,
  accountId: plan.accountId,
  resourceId,
  lockKey,
  needsLock: needsLock(plan, 0),
  hold: holdOf(plan),
  state: 'queued',
  ref: plan.ref,
  successor: plan.successor,
  actorId: caller.id,
  actorEmail: caller.email,
})

function auditEntryOf(started: Started, approver?: string | null): AuditEntry & { actor: Actor } {
  const { id, resourceId, plan, account, caller, note } = started
  const changes = maskedChanges(plan)
  return {
    actor: caller,
    action: 'plan.apply',
    account,
    target: { id: resourceId, name: plan.name },
    before: Object.fromEntries(changes.map(({ path, before }) => [path, before])),
    after: Object.fromEntries(changes.map(({ path, after }) => [path, after])),
    detail: {
      title: plan.title,
      author: plan.authorEmail,
      approver: approver ?? undefined,
      planId: plan.id,
      rolloutId: plan.rolloutId ?? undefined,
      note: note ?? undefined,
      operationId: id,
      nodes: { before: plan.nodesBefore, after: plan.nodesAfter },
    },
  }
}

async function insertOperations(tx: Transaction, all: Started[]): Promise<void> {
  const creations = all.filter(({ plan }) => plan.resourceId === null)
  const [plans, creatingPlans] = [all.map(({ plan }) => plan), creations.map(({ plan }) => plan)]
  await refuseOvertaken(tx, plans)
  await reserveNames(tx, creatingPlans)
  const approvers = await approversOf(tx, all)
  const rows = creations.map(({ plan, resourceId, fileSet }) => awaitedRow(plan, resourceId, fileSet))
  const stepRows = all.flatMap(({ id, plan }) => plan.steps.map((_step, position) => ({ operationId: id, position })))
  const entries = all.map((each) => auditEntryOf(each, approvers.get(each.plan.id)))
  await writeTogether(tx, [
    rows.length > 0 && tx.insert(resources).values(rows),
    tx.insert(operations).values(all.map(operationRow)),
    stepRows.length > 0 && tx.insert(steps).values(stepRows),
    auditInsert(tx, entries),
  ])
}

/**
 * Call it in a transaction of the plans' one account, with no two for one resource. It answers their operations in
 * order. A plan that has been applied keeps its own.
 */
export async function startOperations(tx: Transaction, starts: Start[]): Promise<string[]> {
  const ids = await operationsOf(tx, planIdsOf(starts))
  const started = starts.filter(({ plan }) => !ids.has(plan.id)).map(withKeys)
  if (started.length > 0) await insertOperations(tx, started)
  for (const { id, plan } of started) {
    ids.set(plan.id, id)
    const run = plan.action === 'none' && (await loadRun(tx, id))
    if (run) await closeOperations(tx, [{ run, ending: { state: 'succeeded' } }])
  }
  const working = started.filter(({ plan }) => plan.action !== 'none')
  if (working.length > 0) await wakeIfFree(tx, working)
  return starts.flatMap(({ plan }) => ids.get(plan.id) ?? [])
}
