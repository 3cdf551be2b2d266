import { asc, eq, sql } from 'drizzle-orm'
import { database } from '@/db/client'
import { prepared } from '@/db/prepared'
import { accounts, type Operation, operations, plans, resources, type StepRow, steps } from '@/db/schema'
import { firstInLine } from '@/lib/engine/operation/queue'
import { type Caller, requireRole } from '../caller'
import { notFound } from '../errors'
import { parseId } from '../input'
import { operationColumns, summariseOperation } from './view'
import type { OperationView } from './views'

async function operationAhead(operation: Operation): Promise<OperationView['behind']> {
  const first = operation.state === 'queued' ? await firstInLine(database(), operation.lockKey) : undefined
  if (!first || first.id === operation.id) return null
  const [plan] = await database().select({ title: plans.title }).from(plans).where(eq(plans.id, first.planId))
  return { id: first.id, title: plan?.title ?? '' }
}

/** A row for each step. */
const selectOperation = prepared(['id'], (db, { id }) =>
  db
    .select({
      ...operationColumns,
      account: accounts,
      step: steps,
      stepTitle: sql<string>`${plans.steps} -> ${steps.position} ->> 'title'`,
      leftovers: sql<number>`(select count(*)::int from parts p where p.resource_id = ${resources.id} and p.left_at is not null)`,
    })
    .from(operations)
    .innerJoin(plans, eq(plans.id, operations.planId))
    .innerJoin(resources, eq(resources.id, operations.resourceId))
    .innerJoin(accounts, eq(accounts.id, operations.accountId))
    .leftJoin(steps, eq(steps.operationId, operations.id))
    .where(eq(operations.id, id))
    .orderBy(asc(steps.position)),
)

function viewStep(step: StepRow, title: string): OperationView['steps'][number] {
  return {
    title,
    // A restore marks steps that this server never began, so that each is looked for before it is sent.
    state: step.state === 'sending' && !step.startedAt ? 'pending' : step.state,
    waitingFor: step.waitingFor,
    progress: step.progress,
    note: step.note,
    requestId: step.requestId,
    startedAt: step.startedAt?.toISOString() ?? null,
    finishedAt: step.finishedAt?.toISOString() ?? null,
  }
}

export async function getOperation(caller: Caller, id: string): Promise<OperationView> {
  const rows = await selectOperation(database(), { id: parseId(id, 'operation') })
  const [row] = rows
  if (!row) throw notFound('operation')
  requireRole(caller, row.accountId, 'viewer', 'operation')
  return {
    ...summariseOperation(caller, row.account, row),
    behind: await operationAhead(row),
    leftovers: row.leftovers,
    steps: rows.flatMap(({ step, stepTitle }) => (step ? [viewStep(step, stepTitle)] : [])),
  }
}
