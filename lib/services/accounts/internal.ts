import { and, asc, eq } from 'drizzle-orm'
import { database } from '@/db/client'
import { type Account, accounts } from '@/db/schema'
import type { Role } from '@/lib/core/roles'
import { findAccount } from '@/lib/store/accounts'
import { type Caller, requireRole, roleOn, visibleTo } from '../caller'
import { notFound } from '../errors'
import { parseId } from '../input'

/** `what` is the thing that was asked for, which is what a caller without any role is told does not exist. */
export async function accountFor(caller: Caller, id: string, needed: Role, what = 'account'): Promise<Account> {
  const accountId = parseId(id, what)
  requireRole(caller, accountId, needed, what)
  const account = await findAccount(database(), accountId)
  if (!account) throw notFound(what)
  return account
}

/** Those that the caller may see, or the one of that name. */
export function visibleAccounts(caller: Caller, name?: string): Promise<Account[]> {
  return database()
    .select()
    .from(accounts)
    .where(and(visibleTo(caller, accounts.id), name ? eq(accounts.name, name) : undefined))
    .orderBy(asc(accounts.name))
}

export interface InAccount {
  account: string
  accountId: string
  provider: string
  sandbox: boolean
  role: Role
}

export function inAccountOf(caller: Caller, account: Account): InAccount {
  const { id: accountId, provider, sandbox } = account
  return { account: account.name, accountId, provider, sandbox, role: roleOn(caller, accountId) ?? 'viewer' }
}

/** The accounts that a list covers, loaded once so that its query need not join them. */
export interface AccountScope {
  ids: string[]
  all: Account[]
  of(row: { accountId: string }): Account
}

export function scopeOf(all: Account[]): AccountScope {
  const byId = new Map(all.map((account) => [account.id, account]))
  return {
    ids: [...byId.keys()],
    all,
    of({ accountId }) {
      const account = byId.get(accountId)
      if (!account) throw notFound('account')
      return account
    },
  }
}

export async function accountScope(caller: Caller, name?: string): Promise<AccountScope> {
  return scopeOf(await visibleAccounts(caller, name))
}
