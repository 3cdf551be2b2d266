import { and, inArray, isNotNull, isNull, or, type SQL, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database } from '@/db/client'
import { nodes, resources } from '@/db/schema'
import { isFresh } from '@/lib/store/accounts'
import type { AccountScope } from '../accounts/internal'

/** Conditions on a node: whether it is shown as unknown whatever its row says, and the opposite. */
export interface StaleNodes {
  isStale: SQL
  isVouched: SQL
}

const idsOf = (rows: { id: string }[]): string[] => rows.map(({ id }) => id)

export const staleAccountIds = (scope: AccountScope): string[] =>
  idsOf(scope.all.filter((account) => !isFresh(account)))

/** `undefined` when there is none. */
export async function findStaleNodes(scope: AccountScope): Promise<StaleNodes | undefined> {
  const staleIds = staleAccountIds(scope)
  const freshIds = scope.ids.filter((id) => !staleIds.includes(id))
  const missed = await database()
    .select({ id: resources.id })
    .from(resources)
    .where(and(inArray(resources.accountId, freshIds), isNull(resources.goneAt), isNotNull(resources.staleSince)))
  const isMissed = missed.length > 0 ? isAmong(nodes.resourceId, idsOf(missed)) : undefined
  const isStale = or(staleIds.length > 0 ? inArray(nodes.accountId, staleIds) : undefined, isMissed)
  // It names the fresh accounts, so that where there is none the planner reads nothing.
  return (
    isStale && { isStale, isVouched: sql`(${inArray(nodes.accountId, freshIds)} and not ${isMissed ?? sql`false`})` }
  )
}
