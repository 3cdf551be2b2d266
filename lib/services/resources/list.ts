import { and, eq, ilike, inArray, sql } from 'drizzle-orm'
import { database } from '@/db/client'
import { resources } from '@/db/schema'
import { accountScope } from '../accounts/internal'
import type { Caller } from '../caller'
import { parseInput } from '../input'
import { containing, paging, type SortKey } from '../paging'
import type { Page } from '../view-parts'
import { isListed, resourceViewer, summaryColumns } from './view'
import { type ResourceQuery, type ResourceView, resourceQuery } from './views'

const FIRST_KEYS: Record<NonNullable<ResourceQuery['sort']>, SortKey[]> = {
  name: [],
  account: [[sql`(select a.name from accounts a where a.id = "resources"."account_id")`, 'text']],
  nodes: [
    [
      sql`("resources"."wanted_nodes" + (select coalesce(sum(p.wanted_nodes), 0) from resources p where p.cluster_id = "resources"."id"))`,
      'bigint',
    ],
  ],
}

/** A lone instance is listed with the pools. */
export const SECTIONS = { cluster: ['cluster'], pool: ['pool', 'instance'] } as const

export async function listResources(
  caller: Caller,
  input: ResourceQuery = {},
  categories?: readonly ResourceView['category'][],
): Promise<Page<ResourceView>> {
  const query = parseInput(resourceQuery, input)
  const scope = await accountScope(caller, query.account)
  const keys: SortKey[] = [...FIRST_KEYS[query.sort], [resources.name, 'text'], [resources.id, 'uuid']]
  const { sortKey, after, orderBy, limit, page } = paging(keys, query)
  const where = and(
    inArray(resources.accountId, scope.ids),
    isListed,
    categories && inArray(resources.category, categories),
    query.category && eq(resources.category, query.category),
    query.kind ? eq(resources.kind, query.kind) : undefined,
    query.cluster ? eq(resources.clusterId, query.cluster) : undefined,
    query.name ? eq(resources.name, query.name) : undefined,
    query.q ? ilike(resources.name, containing(query.q)) : undefined,
  )
  const [rows, total] = await Promise.all([
    database()
      .select({ ...summaryColumns, sortKey })
      .from(resources)
      .where(and(where, after))
      .orderBy(...orderBy)
      .limit(limit),
    database().$count(resources, where),
  ])
  return page(rows, total, await resourceViewer(caller, scope, rows))
}
