import { and, eq, getTableColumns } from 'drizzle-orm'
import type * as z from 'zod'
import { database } from '@/db/client'
import { accounts } from '@/db/schema'
import { type Caller, visibleTo } from '../caller'
import { parseInput } from '../input'
import { paging } from '../paging'
import type { Page } from '../view-parts'
import { accountViewer } from './view'
import { type AccountView, accountQuery } from './views'

export async function listAccounts(
  caller: Caller,
  input: z.input<typeof accountQuery> = {},
): Promise<Page<AccountView>> {
  const query = parseInput(accountQuery, input)
  const { sortKey, after, orderBy, limit, page } = paging([[accounts.name, 'text']], query)
  const where = and(visibleTo(caller, accounts.id), query.account ? eq(accounts.name, query.account) : undefined)
  const [rows, total] = await Promise.all([
    database()
      .select({ ...getTableColumns(accounts), sortKey })
      .from(accounts)
      .where(and(where, after))
      .orderBy(...orderBy)
      .limit(limit),
    database().$count(accounts, where),
  ])
  return page(rows, total, await accountViewer(caller, rows))
}
