import { and, inArray, sql } from 'drizzle-orm'
import { database } from '@/db/client'
import { resources } from '@/db/schema'
import { isFresh } from '@/lib/store/accounts'
import { type AccountScope, inAccountOf } from '../accounts/internal'
import type { Caller } from '../caller'
import { isListed, resourceViewer, summaryColumns } from './view'
import type { ResourceView } from './views'

/** One for each mix of accounts and roles that has asked lately. */
const MOST_KEPT = 8
const kept = new Map<string, { version: string; views: readonly ResourceView[] }>()

/** Differs after any write that a view could show: a row's `xmin` is the transaction that last wrote it. */
async function versionOf(scope: AccountScope): Promise<string> {
  const [stored] = await database()
    .select({
      rows: sql`count(*) || ' ' || sum(hashtextextended(id::text, xmin::text::bigint))`,
      operations: sql`(select array_agg(o.id order by o.position) from operations o where o.finished_at is null)`,
    })
    .from(resources)
    .where(and(inArray(resources.accountId, scope.ids), isListed))
  return JSON.stringify([stored, scope.all.map((account) => isFresh(account) || account.listedAt)])
}

/** The view of every listed resource. They are built again only after a change, so callers must not alter them. */
export async function allResources(caller: Caller, scope: AccountScope): Promise<readonly ResourceView[]> {
  const audience = JSON.stringify(scope.all.map((account) => inAccountOf(caller, account)))
  // Before the rows, so that what is kept is never older than its version.
  const version = await versionOf(scope)
  const known = kept.get(audience)
  if (known?.version === version) return known.views

  const rows = await database()
    .select(summaryColumns)
    .from(resources)
    .where(and(inArray(resources.accountId, scope.ids), isListed))
  const views = rows.map(await resourceViewer(caller, scope, rows))
  if (!known && kept.size >= MOST_KEPT) kept.clear()
  kept.set(audience, { version, views })
  return views
}
