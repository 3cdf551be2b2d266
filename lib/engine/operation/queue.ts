import { and, isNull, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import type { Queryable, Transaction } from '@/db/client'
import { type Operation, operations, type Plan } from '@/db/schema'
import { isOwnStep, type PlanAction } from '@/lib/core/operation'
import { blockersIn, type InLine } from '@/lib/core/queue'
import { kindOf } from '@/lib/providers/specs'
import { changeTogether } from '@/lib/store/change-together'
import { enqueue } from '@/lib/store/jobs'
import type { Run } from './run'

type OperationKeys = Pick<Operation, 'id' | 'lockKey'>
type Queued = InLine & OperationKeys

/** The unfinished operations of the clusters that these are in. */
function selectLines(db: Queryable, members: OperationKeys[]): Promise<Queued[]> {
  const { id, lockKey, position, state, resourceId, needsLock, hold } = operations
  const keys = members.map((member) => member.lockKey)
  return db
    .select({ id, lockKey, position, state, resourceId, needsLock, hold })
    .from(operations)
    .where(and(isAmong(lockKey, keys), isNull(operations.finishedAt)))
}

function blockersInEach(lines: Queued[]): Map<string, string | null> {
  const keys = [...new Set(lines.map(({ lockKey }) => lockKey))]
  return new Map(keys.flatMap((key) => [...blockersIn(lines.filter(({ lockKey }) => lockKey === key))]))
}

/** How many such items of a rollout may be at work in one cluster. The rollout keeps to that, so they need no lock. */
export const atOnceInCluster = ({ kind, action }: { kind: string; action: PlanAction | null }): number =>
  (action === 'create' && kindOf(kind).creationsAtOnce) || 1

/** The cluster's lock is for calls that its cloud would refuse side by side. */
export function needsLock(plan: Plan, position: number): boolean {
  const step = plan.steps[position]
  return (step === undefined || !isOwnStep(step)) && !(plan.rolloutId && atOnceInCluster(plan) > 1)
}

/** The id of the operation that a queued one waits for. */
export async function blockerOf(db: Queryable, operation: OperationKeys): Promise<string | undefined> {
  return blockersIn(await selectLines(db, [operation])).get(operation.id) ?? undefined
}

/** For operations that join their lines. If one must wait, whatever holds it up will wake it. */
export async function wakeIfFree(db: Queryable, joined: OperationKeys[]): Promise<void> {
  const blockers = blockersInEach(await selectLines(db, joined))
  const free = joined.map(({ id }) => id).filter((id) => !blockers.get(id))
  await enqueue(db, 'advance', free)
}

/**
 * Call it in the transaction in which operations end or give up the lock, with their rows as they were. Those that were
 * free before have their jobs, and a second job could take over a step that is about to be sent.
 */
export async function wakeFreedBy(db: Queryable, were: Queued[]): Promise<void> {
  const lines = await selectLines(db, were)
  const isChanged = (id: string): boolean => were.some((was) => was.id === id)
  const before = blockersInEach([...lines.filter(({ id }) => !isChanged(id)), ...were])
  // One of these that is queued now has used its job up.
  const freed = [...blockersInEach(lines)].flatMap(([id, blocker]) =>
    !blocker && (before.get(id) || isChanged(id)) ? id : [],
  )
  await enqueue(db, 'advance', freed)
}

interface Turn {
  operation: Operation
  /** Whether its next step needs the lock. */
  wanted: boolean
}

/** The operation's row after its turn has been asked for. None if another job has changed it meanwhile. */
function afterTurn(lines: Queued[], { operation, wanted }: Turn): Queued | undefined {
  const was = lines.find(({ id }) => id === operation.id)
  if (was?.state !== operation.state || was.needsLock !== operation.needsLock) return undefined
  const others = lines.filter((other) => other.lockKey === was.lockKey && other !== was)
  // One that has begun keeps its nodes, so it can only lack the lock.
  const isFree =
    was.state === 'running'
      ? !wanted || !others.some((other) => other.state === 'running' && other.needsLock)
      : !blockersIn([...others, { ...was, needsLock: wanted }]).get(was.id)
  return { ...was, needsLock: wanted, state: isFree ? 'running' : 'queued' }
}

async function storeTurns(tx: Transaction, rows: Queued[], needsLock: boolean): Promise<void> {
  const own = rows.filter((row) => row.needsLock === needsLock)
  if (own.length === 0) return
  const idsOf = (some: Queued[]): string[] => some.map(({ id }) => id)
  const runs = isAmong(operations.id, idsOf(own.filter(({ state }) => state === 'running')))
  await tx
    .update(operations)
    .set({
      needsLock,
      state: sql`case when ${runs} then 'running' else 'queued' end`,
      startedAt: sql`coalesce(started_at, case when ${runs} then clock_timestamp() end)`,
    })
    .where(isAmong(operations.id, idsOf(own)))
}

const askTurn = changeTogether({
  subjectOf: ({ operation }: Turn) => operation.id,
  async write(tx, turns) {
    const members = turns.map(({ operation }) => operation)
    const before = await selectLines(tx, members)
    let lines = before
    const outcomes = turns.map((turn) => {
      const row = afterTurn(lines, turn)
      if (row) lines = lines.map((each) => (each.id === row.id ? row : each))
      return row
    })
    const changed = outcomes.filter((row) => row !== undefined)
    // In this order, as the database lets only one hold a lock at any moment.
    await storeTurns(tx, changed, false)
    await storeTurns(tx, changed, true)
    const were = before.filter(({ id }) => changed.some((row) => row.id === id))
    if (were.some((was) => was.needsLock && changed.some((row) => row.id === was.id && !row.needsLock)))
      await wakeFreedBy(tx, were)
    return outcomes.map((row) => row?.state === 'running')
  },
})

/** Whether the operation may take its next step now. It takes or gives up the cluster's lock as that step needs. */
export async function takeTurn({ operation, plan, step }: Run): Promise<boolean> {
  const wanted = step ? needsLock(plan, step.position) : operation.needsLock
  if (operation.state === 'running' ? wanted === operation.needsLock : operation.state !== 'queued')
    return operation.state === 'running'
  return askTurn(operation.accountId, { operation, wanted })
}
