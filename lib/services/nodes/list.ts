import { and, eq, inArray, isNotNull, isNull, or, type SQL, sql } from 'drizzle-orm'
import type * as z from 'zod'
import { database } from '@/db/client'
import { nodes, resources } from '@/db/schema'
import { HEALTHS } from '@/lib/core/observation'
import { isFresh } from '@/lib/store/accounts'
import { type AccountScope, accountScope } from '../accounts/internal'
import type { Caller } from '../caller'
import { parseInput } from '../input'
import { paging, type SortKey } from '../paging'
import type { Page } from '../view-parts'
import { searchNodes } from './search'
import { nodeColumns, viewNode } from './view'
import { type NodeQuery, type NodeView, nodeQuery } from './views'

/** A node's health as shown: unknown while its row is stale. With nothing stale it is the bare, indexed column. */
async function shownHealth(scope: AccountScope): Promise<SQL> {
  const staleAccounts = scope.all.filter((account) => !isFresh(account)).map(({ id }) => id)
  const stale = await database()
    .select({ id: resources.id })
    .from(resources)
    .where(and(inArray(resources.accountId, scope.ids), isNull(resources.goneAt), isNotNull(resources.staleSince)))
  if (staleAccounts.length === 0 && stale.length === 0) return sql`${nodes.health}`
  const isStale = or(
    inArray(nodes.accountId, staleAccounts),
    inArray(
      nodes.resourceId,
      stale.map(({ id }) => id),
    ),
  )
  return sql`(case when ${isStale} then 'unknown' else ${nodes.health} end)`
}

function filters(query: z.output<typeof nodeQuery>, scope: AccountScope, health: SQL): SQL | undefined {
  const { cluster } = query
  return and(
    inArray(nodes.accountId, scope.ids),
    query.pool ? eq(nodes.resourceId, query.pool) : undefined,
    cluster
      ? sql`${nodes.resourceId} in (select id from resources r where r.id = ${cluster} or r.cluster_id = ${cluster})`
      : undefined,
    query.health && eq(health, query.health),
    query.zone ? eq(nodes.zone, query.zone) : undefined,
  )
}

export async function listNodes(caller: Caller, input: NodeQuery = {}, isCounted = true): Promise<Page<NodeView>> {
  const query = parseInput(nodeQuery, input)
  const scope = await accountScope(caller, query.account)
  const health = await shownHealth(scope)
  const search = searchNodes(
    query.q,
    query.at ? new Date(query.at) : undefined,
    query.departed === 'false' || query.health !== undefined,
  )
  const presentFirst: SortKey[] = search.rank ? [[search.rank, 'bigint']] : []
  const firstKeys: Record<typeof query.sort, SortKey[]> = {
    name: [],
    health: [[sql`array_position(${sql.raw(`'{${HEALTHS.join(',')}}'::text[]`)}, ${health})`, 'bigint']],
    zone: [[sql`coalesce(${nodes.zone}, '')`, 'text']],
  }
  const { sortKey, after, orderBy, limit, page } = paging(
    [...presentFirst, ...firstKeys[query.sort], [nodes.name, 'text'], [nodes.id, 'uuid']],
    query,
  )
  const where = and(filters(query, scope, health), search.where)
  const [rows, total] = await Promise.all([
    database()
      .select({ ...nodeColumns, held: search.held, sortKey })
      .from(nodes)
      .innerJoin(resources, eq(resources.id, nodes.resourceId))
      .where(and(where, after))
      .orderBy(...orderBy)
      .limit(limit),
    isCounted ? database().$count(nodes, where) : 0,
  ])
  return page(rows, total, (row) => viewNode(caller, scope.of(row), row))
}
