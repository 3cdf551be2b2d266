import { and, eq, inArray, isNotNull, isNull, not, or, type SQL, sql } from 'drizzle-orm'
import type * as z from 'zod'
import { database } from '@/db/client'
import { healthRank, nodes, resources } from '@/db/schema'
import type { Health } from '@/lib/core/observation'
import { isFresh } from '@/lib/store/accounts'
import { type AccountScope, accountScope } from '../accounts/internal'
import type { Caller } from '../caller'
import { parseInput } from '../input'
import { paging, type SortKey } from '../paging'
import type { Page } from '../view-parts'
import { countPresentNodes } from './count'
import { searchNodes } from './search'
import { nodeColumns, viewNode } from './view'
import { type NodeQuery, type NodeView, nodeQuery } from './views'

type Query = z.output<typeof nodeQuery>

/** As the index spells it. */
const zoneKey = sql`coalesce(${nodes.zone}, '')`

const staleAccounts = (scope: AccountScope): string[] =>
  scope.all.filter((account) => !isFresh(account)).map(({ id }) => id)

/** True of a node that is shown as unknown whatever its row says. `undefined` when there is none. */
async function staleNodes(scope: AccountScope): Promise<SQL | undefined> {
  const accountIds = staleAccounts(scope)
  const stale = await database()
    .select({ id: resources.id })
    .from(resources)
    .where(and(inArray(resources.accountId, scope.ids), isNull(resources.goneAt), isNotNull(resources.staleSince)))
  const resourceIds = stale.map(({ id }) => id)
  if (accountIds.length === 0 && resourceIds.length === 0) return undefined
  return or(inArray(nodes.accountId, accountIds), inArray(nodes.resourceId, resourceIds))
}

function shownAs(health: Health, isStale: SQL | undefined): SQL | undefined {
  const stored = eq(nodes.health, health)
  return health === 'unknown' ? or(stored, isStale) : and(stored, isStale && not(isStale))
}

function filters({ pool, cluster, health, zone }: Query, scope: AccountScope, isStale?: SQL): SQL | undefined {
  return and(
    inArray(nodes.accountId, scope.ids),
    pool ? eq(nodes.resourceId, pool) : undefined,
    cluster
      ? sql`${nodes.resourceId} = any(array(select id from resources r where r.id = ${cluster} or r.cluster_id = ${cluster}))`
      : undefined,
    health && shownAs(health, isStale),
    zone ? eq(zoneKey, zone) : undefined,
  )
}

function sortKeys({ sort, pool, cluster }: Query, isStale?: SQL): SortKey[] {
  const health = isStale ? sql`(case when ${isStale} then 'unknown' else ${nodes.health} end)` : sql`${nodes.health}`
  const first: Record<Query['sort'], SortKey[]> = {
    name: [],
    health: [[healthRank(health), 'bigint']],
    zone: [[zoneKey, 'text']],
  }
  // A cluster's names lie side by side, so walking an index of all names towards them could pass the whole fleet.
  const name = pool || cluster ? sql`(${nodes.name} || '')` : nodes.name
  return [...first[sort], [name, 'text'], [nodes.id, 'uuid']]
}

export async function listNodes(caller: Caller, input: NodeQuery = {}, isCounted = true): Promise<Page<NodeView>> {
  const query = parseInput(nodeQuery, input)
  const scope = await accountScope(caller, query.account)
  const isStale = query.health || query.sort === 'health' ? await staleNodes(scope) : undefined
  const search = searchNodes(
    query.q,
    query.at ? new Date(query.at) : undefined,
    query.departed === 'false' || query.health !== undefined,
  )
  const presentFirst: SortKey[] = search.rank ? [[search.rank, 'bigint']] : []
  const { sortKey, after, orderBy, limit, page } = paging([...presentFirst, ...sortKeys(query, isStale)], query)
  const where = and(filters(query, scope, isStale), search.where)
  // The ids first, so that only one page of rows is joined and carried through a sort.
  const onPage = database()
    .select({ id: nodes.id })
    .from(nodes)
    .where(and(where, after))
    .orderBy(...orderBy)
    .limit(limit)
  const rows = await database()
    .select({ ...nodeColumns, held: search.held, sortKey })
    .from(nodes)
    .innerJoin(resources, eq(resources.id, nodes.resourceId))
    .where(sql`${nodes.id} = any(array${onPage})`)
    .orderBy(...orderBy)

  function count(): number | PromiseLike<number> {
    if (!query.cursor && rows.length < limit) return rows.length
    if (query.q || query.at) return database().$count(nodes, where)
    const isStaleResource = sql`(${inArray(resources.accountId, staleAccounts(scope))} or ${isNotNull(resources.staleSince)})`
    return countPresentNodes(scope.ids, isStaleResource, query)
  }
  return page(rows, isCounted ? await count() : 0, (row) => viewNode(caller, scope.of(row), row))
}
