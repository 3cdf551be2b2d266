import { and, eq, inArray, isNull, or, type SQL, sql } from 'drizzle-orm'
import type * as z from 'zod'
import { database } from '@/db/client'
import { resources } from '@/db/schema'
import { nodeTotal } from '../resources/node-total'
import type { nodeQuery } from './views'

type Filters = Pick<z.output<typeof nodeQuery>, 'pool' | 'cluster' | 'health' | 'zone'>

/** Counts present nodes from their resources' rows, and so reads none of theirs. `isStale` is of those rows too. */
export async function countPresentNodes(accountIds: string[], isStale: SQL, filters: Filters): Promise<number> {
  const { pool, cluster, health, zone } = filters
  const all = nodeTotal(undefined, zone)
  const counted = health
    ? sql`case when ${isStale} then ${health === 'unknown' ? all : sql`0`} else ${nodeTotal([health], zone)} end`
    : all
  const [row] = await database()
    .select({ total: sql<number>`coalesce(sum(${counted}), 0)::int` })
    .from(resources)
    .where(
      and(
        inArray(resources.accountId, accountIds),
        isNull(resources.goneAt),
        pool ? eq(resources.id, pool) : undefined,
        cluster ? or(eq(resources.id, cluster), eq(resources.clusterId, cluster)) : undefined,
      ),
    )
  return row?.total ?? 0
}
