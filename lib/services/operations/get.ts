import { asc, eq, sql } from 'drizzle-orm'
import { database } from '@/db/client'
import { accounts, type Operation, operations, plans, resources, steps } from '@/db/schema'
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

export async function getOperation(caller: Caller, id: string): Promise<OperationView> {
  const [row] = await database()
    .select({
      ...operationColumns,
      account: accounts,
      titles: sql<string[]>`jsonb_path_query_array(${plans.steps}, '$[*].title')`,
      leftovers: sql<number>`(select count(*)::int from parts p where p.resource_id = ${resources.id} and p.left_at is not null)`,
    })
    .from(operations)
    .innerJoin(plans, eq(plans.id, operations.planId))
    .innerJoin(resources, eq(resources.id, operations.resourceId))
    .innerJoin(accounts, eq(accounts.id, operations.accountId))
    .where(eq(operations.id, parseId(id, 'operation')))
  if (!row) throw notFound('operation')
  requireRole(caller, row.accountId, 'viewer', 'operation')

  const progress = await database()
    .select()
    .from(steps)
    .where(eq(steps.operationId, row.id))
    .orderBy(asc(steps.position))
  return {
    ...summariseOperation(caller, row.account, row),
    behind: await operationAhead(row),
    leftovers: row.leftovers,
    steps: progress.map((step) => ({
      title: row.titles[step.position] ?? '',
      // A restore marks steps that this server never began, so that each is looked for before it is sent.
      state: step.state === 'sending' && !step.startedAt ? 'pending' : step.state,
      waitingFor: step.waitingFor,
      progress: step.progress,
      note: step.note,
      requestId: step.requestId,
      startedAt: step.startedAt?.toISOString() ?? null,
      finishedAt: step.finishedAt?.toISOString() ?? null,
    })),
  }
}
