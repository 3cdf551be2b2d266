import { and, eq, isNull } from 'drizzle-orm'
import * as z from 'zod'
import { isAmong } from '@/db/among'
import { database } from '@/db/client'
import { type Account, type Resource, resources } from '@/db/schema'
import { MAX_ITEMS } from '@/lib/core/rollout/rollout'
import { accountScope } from '@/lib/services/accounts/internal'
import { type Caller, visibleTo } from '@/lib/services/caller'
import { notFound } from '@/lib/services/errors'
import { listResources } from '@/lib/services/resources/list'
import type { PoolSelection } from '../views'
import { refuseTooMany } from './store'

export type SelectedResource = { accountId: string; account: Account; row: Resource }

async function clusterIdsOf(caller: Caller, cluster: string): Promise<string[]> {
  if (z.guid().safeParse(cluster).success) return [cluster]
  const { id, category, name, goneAt, accountId } = resources
  const isNamed = and(eq(category, 'cluster'), eq(name, cluster), isNull(goneAt), visibleTo(caller, accountId))
  return (await database().select({ id }).from(resources).where(isNamed)).map((row) => row.id)
}

/** By the same filters as the list of pools, so that a rollout takes just what that list shows. */
async function idsMatching(
  caller: Caller,
  { ids: _ids, cluster, managed, drifted, ...filters }: PoolSelection,
): Promise<string[]> {
  const asText = (value: boolean | string | undefined): 'true' | 'false' | undefined =>
    value === undefined ? undefined : String(value) === 'true' ? 'true' : 'false'
  const query = { ...filters, managed: asText(managed), drifted: asText(drifted), limit: MAX_ITEMS }
  const clusters = cluster === undefined ? [undefined] : await clusterIdsOf(caller, cluster)
  const pages = await Promise.all(clusters.map((id) => listResources(caller, { ...query, cluster: id }, ['pool'])))
  refuseTooMany(pages.reduce((sum, { total }) => sum + total, 0))
  return pages.flatMap(({ items }) => items.map(({ id }) => id))
}

/** In the order of the ids, or else by name. An id that the caller may not see names nothing. */
export async function selectResources(caller: Caller, select: PoolSelection): Promise<SelectedResource[]> {
  const ids = [...new Set(select.ids?.map((id) => id.toLowerCase()) ?? (await idsMatching(caller, select)))]
  const [scope, rows] = await Promise.all([
    accountScope(caller),
    database()
      .select()
      .from(resources)
      .where(and(isAmong(resources.id, ids), visibleTo(caller, resources.accountId))),
  ])
  const byId = new Map(rows.map((row) => [row.id, row]))
  return ids.map((id) => {
    const row = byId.get(id)
    if (!row) throw notFound('pool')
    return { accountId: row.accountId, account: scope.of(row), row }
  })
}
