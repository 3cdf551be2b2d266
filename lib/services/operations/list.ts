import { and, eq, inArray, isNull } from 'drizzle-orm'
import { database } from '@/db/client'
import { operations, plans, resources } from '@/db/schema'
import { accountScope } from '../accounts/internal'
import type { Caller } from '../caller'
import { parseInput } from '../input'
import { paging } from '../paging'
import type { Page } from '../view-parts'
import { operationColumns, summariseOperation } from './view'
import { type OperationQuery, type OperationSummary, operationQuery } from './views'

/** Newest first. */
export async function listOperations(caller: Caller, input: OperationQuery = {}): Promise<Page<OperationSummary>> {
  const query = parseInput(operationQuery, input)
  const scope = await accountScope(caller, query.account)
  const { sortKey, after, orderBy, limit, page } = paging([[operations.position, 'bigint']], {
    ...query,
    direction: 'desc',
  })
  const where = and(
    inArray(operations.accountId, scope.ids),
    query.resource ? eq(operations.resourceId, query.resource) : undefined,
    query.state === 'unfinished' ? isNull(operations.finishedAt) : query.state && eq(operations.state, query.state),
  )
  const [rows, total] = await Promise.all([
    database()
      .select({ ...operationColumns, sortKey })
      .from(operations)
      .innerJoin(plans, eq(plans.id, operations.planId))
      .innerJoin(resources, eq(resources.id, operations.resourceId))
      .where(and(where, after))
      .orderBy(...orderBy)
      .limit(limit),
    database().$count(operations, where),
  ])
  return page(rows, total, (row) => summariseOperation(caller, scope.of(row), row))
}
