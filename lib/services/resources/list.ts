import { and, eq, ilike, inArray, type SQL, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database } from '@/db/client'
import { resources } from '@/db/schema'
import { byMeasure } from '@/lib/core/capacity'
import { labelKeyOf } from '@/lib/core/grouping'
import { type AccountScope, accountScope } from '../accounts/internal'
import type { Caller } from '../caller'
import { fullness, resourceCapacity } from '../capacity/sql'
import { parseInput } from '../input'
import { containing, paging, type SortKey } from '../paging'
import type { Page } from '../view-parts'
import { allResources } from './all'
import { isListed, resourceViewer, summaryColumns } from './view'
import { type ResourceFilters, type ResourceQuery, type ResourceView, resourceQuery } from './views'

/** Over the zones of a resource, and of a cluster's pools. */
const sumOverNodes = (term: SQL): SQL => sql`(
  select coalesce(sum(${term}), 0) from resources p, jsonb_array_elements(p.zones) zone
  where p.id = "resources"."id" or p.cluster_id = "resources"."id")`

const FIRST_KEYS: Record<NonNullable<ResourceQuery['sort']>, SortKey[]> = {
  name: [],
  ...byMeasure((measure): SortKey[] => [[fullness(resourceCapacity, measure), 'bigint']]),
  account: [[sql`(select a.name from accounts a where a.id = "resources"."account_id")`, 'text']],
  health: [
    [sumOverNodes(sql`-(zone->>'unhealthy')::int`), 'bigint'],
    [sumOverNodes(sql`-(zone->>'unknown')::int - (zone->>'pending')::int - (zone->>'stopped')::int`), 'bigint'],
  ],
  nodes: [
    [
      sql`("resources"."wanted_nodes" + (select coalesce(sum(p.wanted_nodes), 0) from resources p where p.cluster_id = "resources"."id"))`,
      'bigint',
    ],
  ],
}

/** A lone instance is listed with the pools. */
export const SECTIONS = { cluster: ['cluster'], pool: ['pool', 'instance'] } as const

/** These filters go by the view, so that a list keeps just the rows that show what was asked for. */
async function matchingViews(caller: Caller, scope: AccountScope, query: ResourceFilters): Promise<SQL | undefined> {
  const { provider, status, managed, drifted, label } = query
  if (!(provider || status || managed || drifted || label)) return undefined
  const [key = '', value] = label?.split(/=(.*)/, 2).map((part) => part.trim()) ?? []
  const views = (await allResources(caller, scope)).filter(
    (view) =>
      (!provider || view.provider === provider) &&
      (!status || view.status === status) &&
      (!managed || String(view.managed) === managed) &&
      (!drifted || String(view.drifted) === drifted) &&
      (!label || Object.entries(view.labels ?? {}).some(([name, held]) => name === key && held === (value ?? held))),
  )
  return isAmong(
    resources.id,
    views.map(({ id }) => id),
  )
}

export async function resourceFilter(
  caller: Caller,
  scope: AccountScope,
  query: ResourceFilters,
  categories?: readonly ResourceView['category'][],
): Promise<SQL | undefined> {
  return and(
    inArray(resources.accountId, scope.ids),
    isListed,
    await matchingViews(caller, scope, query),
    categories && inArray(resources.category, categories),
    query.category && eq(resources.category, query.category),
    query.kind ? eq(resources.kind, query.kind) : undefined,
    query.cluster ? eq(resources.clusterId, query.cluster) : undefined,
    query.name ? eq(resources.name, query.name) : undefined,
    query.q ? ilike(resources.name, containing(query.q)) : undefined,
  )
}

/** Those of no group come last. */
function groupKeys(groupBy: string | undefined): SortKey[] {
  if (!groupBy) return []
  const label = labelKeyOf(groupBy)
  const name = label
    ? sql`(${resources.pool}->'labels'->>${label}::text)`
    : sql`(select c.name || ' ' || c.id from resources c where c.id = "resources"."cluster_id")`
  return [
    [sql`(${name} is null)::int`, 'bigint'],
    [sql`coalesce(${name}, '')`, 'text'],
  ]
}

export async function listResources(
  caller: Caller,
  input: ResourceQuery = {},
  categories?: readonly ResourceView['category'][],
): Promise<Page<ResourceView>> {
  const query = parseInput(resourceQuery, input)
  const scope = await accountScope(caller, query.account)
  const keys: SortKey[] = [
    ...groupKeys(query.groupBy),
    ...FIRST_KEYS[query.sort],
    [resources.name, 'text'],
    [resources.id, 'uuid'],
  ]
  const { sortKey, after, orderBy, limit, page } = paging(keys, query)
  const where = await resourceFilter(caller, scope, query, categories)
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
