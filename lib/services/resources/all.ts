import { and, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database } from '@/db/client'
import { resources } from '@/db/schema'
import { isOfJoiningKind } from '@/lib/engine/kubernetes/joined'
import { isFresh } from '@/lib/store/accounts'
import { clusterOfRow, countedClusters } from '@/lib/store/inventory/watches'
import { priceBooks } from '@/lib/store/prices'
import { type AccountScope, inAccountOf } from '../accounts/internal'
import type { Caller } from '../caller'
import { type CostEntry, costEntryOf } from '../costs/entries'
import { isListed, resourceViewer, summaryColumns } from './view'
import type { ResourceView } from './views'

/** A cluster with its pools, whose views depend on each other's rows, or a resource of no cluster. */
export interface Family {
  views: ResourceView[]
  costs: CostEntry[]
}

/** For each mix of accounts and roles that has asked lately, its families by their versions. */
const kept = new Map<string, Map<string, Family>>()
const MAX_KEPT = 8

type FamilyRow = { id: string; accountId: string; sum: string; isCounted: boolean; spansAccounts: boolean | null }

/** A family's version differs after any write that it could show. */
async function versionsIn(scope: AccountScope): Promise<{ id: string; version: string }[]> {
  // A row's `xmin` is the transaction that last wrote it.
  const { rows } = await database().execute<FamilyRow>(sql`
    select *, id in ${countedClusters} as "isCounted",
      id in (select cluster_id from resources where ${isOfJoiningKind}) as "spansAccounts"
    from (
      select ${clusterOfRow} as id, account_id as "accountId",
        bit_xor(uuid_hash_extended(id, resources.xmin::text::bigint + coalesce(operations, 0))) as sum
      from ${resources} left join (
        select resource_id, sum(uuid_hash(id))::bigint as operations from operations where finished_at is null group by 1
      ) unfinished on resource_id = id
      where ${isAmong(resources.accountId, scope.ids)} and ${isListed}
      group by 1, 2
    ) families`)
  const thisRequest = crypto.randomUUID()
  return rows.map((row) => {
    // Its views depend on accounts that this scope may lack, so they are never kept.
    if (row.spansAccounts) return { id: row.id, version: `${row.id} ${thisRequest}` }
    const account = scope.of(row)
    const freshness = isFresh(account) || account.listedAt?.getTime()
    return { id: row.id, version: `${row.id} ${row.sum} ${account.pricesVersion} ${row.isCounted} ${freshness}` }
  })
}

async function buildFamilies(caller: Caller, scope: AccountScope, ids: string[]): Promise<Map<string, Family>> {
  const families = new Map(ids.map((id): [string, Family] => [id, { views: [], costs: [] }]))
  if (ids.length === 0) return families
  const isMember = sql`(${isAmong(resources.id, ids)} or ${isAmong(resources.clusterId, ids)})`
  const isVisible = isAmong(resources.accountId, scope.ids)
  const rows = await database()
    .select(summaryColumns)
    .from(resources)
    .where(and(isMember, isVisible, isListed))
  const [viewOf, bookOf] = await Promise.all([resourceViewer(caller, scope, rows), priceBooks(scope.all)])
  for (const row of rows) {
    const family = families.get(row.cluster?.id ?? row.id)
    family?.views.push(viewOf(row))
    if (!row.goneAt) family?.costs.push(costEntryOf(bookOf(row.accountId), row))
  }
  return families
}

/** Every listed resource. A family is built again only after it changes, so callers must not alter one. */
export async function allFamilies(caller: Caller, scope: AccountScope): Promise<Family[]> {
  const audience = JSON.stringify(scope.all.map((account) => inAccountOf(caller, account)))
  // Before the rows, so that what is kept is never older than its version.
  const versions = await versionsIn(scope)
  const known = kept.get(audience)
  const changedIds = versions.flatMap(({ id, version }) => (known?.has(version) ? [] : id))
  const built = await buildFamilies(caller, scope, changedIds)
  const families = new Map<string, Family>()
  for (const { id, version } of versions) {
    const family = known?.get(version) ?? built.get(id)
    if (family) families.set(version, family)
  }
  if (!known && kept.size >= MAX_KEPT) kept.clear()
  kept.set(audience, families)
  return [...families.values()]
}

export async function allResources(caller: Caller, scope: AccountScope): Promise<readonly ResourceView[]> {
  return (await allFamilies(caller, scope)).flatMap(({ views }) => views)
}

/** Works something out once for each family, and again only after that has changed. */
export function perFamily<Result extends object>(derive: (family: Family) => Result): (family: Family) => Result {
  const results = new WeakMap<Family, Result>()
  return (family) => {
    const result = results.get(family) ?? derive(family)
    results.set(family, result)
    return result
  }
}
