import { and, eq, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import type { Transaction } from '@/db/client'
import { operations } from '@/db/schema'
import type { Failure } from '@/lib/core/operation'
import { nextStatus } from '@/lib/core/step-state'
import { type Actor, type AuditEntry, auditInsert } from '@/lib/store/audit'
import { changeTogether } from '@/lib/store/change-together'
import { notifyEnding } from '@/lib/store/changes'
import { enqueue } from '@/lib/store/jobs'
import { log } from '@/lib/store/log'
import { observeResource, readResource } from '../observe'
import type { NumberedRead } from '../shared-reads'
import { changeRemainingSteps, type StepUpdate, updateSteps } from './claim'
import { wakeFreedBy } from './queue'
import type { Run } from './run'
import { settleResources } from './settle'

export type Ending = { state: 'succeeded' } | { state: 'cancelled' } | { state: 'failed' | 'blocked'; failure: Failure }

interface End {
  run: Run
  ending: Ending
  reading?: NumberedRead
}

function lastUpdate({ run: { step }, ending }: End): StepUpdate[] {
  if (!step) return []
  const change = ending.state === 'failed' ? { ...nextStatus(step, 'failed'), finishedAt: new Date() } : {}
  return [{ step, change: { ...change, waitingFor: null } }]
}

const end = changeTogether({
  subjectOf: ({ run }: End) => run.operation.resourceId,
  rowsOf: ({ reading }) => 1 + (reading?.observed?.nodes?.length ?? 0),
  async write(tx, ends) {
    const ids = ends.map(({ run }) => run.operation.id)
    const isRunning = and(isAmong(operations.id, ids), eq(operations.state, 'running'))
    const running = await tx.select({ id: operations.id }).from(operations).where(isRunning)
    const open = ends.filter(({ run }) => running.some(({ id }) => id === run.operation.id))
    const held = await updateSteps(tx, open.flatMap(lastUpdate))
    const closing = open.filter(({ run }) => !run.step || held.some((step) => step?.operationId === run.operation.id))
    await closeOperations(tx, closing)
    return []
  },
})

/** Ends a running operation, in one transaction with the last look at its resource. */
export async function endOperation(run: Run, ending: Ending, reading?: NumberedRead): Promise<void> {
  await end(run.operation.accountId, { run, ending, reading })
}

/** Ends an operation short of its goal. */
export async function stopOperation(run: Run, ending: Exclude<Ending, { state: 'succeeded' }>): Promise<void> {
  await endOperation(run, ending, ending.state === 'blocked' ? undefined : await lastReading(run))
}

async function lastReading({ operation, plan, account }: Run): Promise<NumberedRead | undefined> {
  if (plan.steps.length === 0 || plan.action === 'clean-up' || operation.ref.cloudId === null) return undefined
  try {
    if (operation.successor?.cloudId) await observeResource(account, operation.successor)
    return await readResource(account, operation.ref)
  } catch (error) {
    log.warn({ operationId: operation.id, err: error }, 'the resource could not be read after its operation')
    return undefined
  }
}

const failureIn = (ending: Ending): Failure | null => ('failure' in ending ? ending.failure : null)

/** Answers the ids of each one's requests to the cloud. */
async function storeEndings(tx: Transaction, ends: End[]): Promise<Map<string, string[]>> {
  const given = ends.map(({ run, ending }) => ({
    id: run.operation.id,
    state: ending.state,
    failure: failureIn(ending),
  }))
  const { rows } = await tx.execute<{ id: string; requestIds: string[] }>(sql`
    update operations o set state = given.state, failure = given.failure,
      finished_at = case when given.state <> 'blocked' then ${new Date()}::timestamptz end
    from jsonb_to_recordset(${JSON.stringify(given)}::jsonb) as given (id uuid, state text, failure jsonb)
    where o.id = given.id
    returning o.id, ${notifyEnding(sql`o.id`)}, array(
      select request_id from steps where operation_id = o.id and request_id is not null order by position) as "requestIds"`)
  return new Map(rows.map(({ id, requestIds }) => [id, requestIds]))
}

function auditEntryOf({ run, ending }: End, requestIds: string[] = []): AuditEntry & { actor: Actor } {
  const { operation, plan, account } = run
  return {
    actor: { id: operation.actorId, email: operation.actorEmail },
    action: 'operation.end',
    outcome: ending.state === 'succeeded' ? 'done' : 'failed',
    account,
    target: { id: operation.resourceId, name: plan.name },
    detail: {
      operationId: operation.id,
      title: plan.title,
      state: ending.state,
      failure: failureIn(ending),
      requestIds,
    },
  }
}

/** A host's free space and the leftovers show only in a listing. */
const changedAround = ({ run: { operation, plan }, ending }: End): boolean =>
  plan.steps.length > 0 && (operation.lockKey === operation.resourceId || ending.state !== 'succeeded')

/** Call it in a transaction of their account. */
export async function closeOperations(tx: Transaction, ends: End[]): Promise<void> {
  const accountId = ends[0]?.run.account.id
  if (!accountId) return
  const over = ends.flatMap(({ run, ending: { state }, reading }) =>
    state === 'blocked' ? [] : { run, succeeded: state === 'succeeded', reading },
  )
  await settleResources(tx, accountId, over)
  for (const { run, ending } of ends) {
    if (ending.state === 'cancelled')
      await changeRemainingSteps(tx, run.operation.id, (step) => ({
        ...nextStatus(step, 'cancelled'),
        waitingFor: null,
      }))
  }
  const requestIds = await storeEndings(tx, ends)
  const entries = ends.map((each) => auditEntryOf(each, requestIds.get(each.run.operation.id)))
  await tx.execute(auditInsert(tx, entries))
  const were = ends.map(({ run }) => run.operation)
  await wakeFreedBy(tx, were)
  const rolloutIds = ends.flatMap(({ run }) => run.plan.rolloutId ?? [])
  await enqueue(tx, 'rollout', rolloutIds)
  if (ends.some(changedAround)) await enqueue(tx, 'sync', accountId)
  for (const { run, ending } of ends)
    log.info(
      { operationId: run.operation.id, state: ending.state, failure: failureIn(ending) ?? undefined },
      'operation ended',
    )
}
