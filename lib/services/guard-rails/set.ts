import { eq } from 'drizzle-orm'
import { accounts } from '@/db/schema'
import { findAccount } from '@/lib/store/accounts'
import { writeAudit } from '@/lib/store/audit'
import { changeAccount } from '@/lib/store/changes'
import { getAccount } from '../accounts/get'
import { accountFor } from '../accounts/internal'
import { guardRailsOf } from '../accounts/view'
import type { AccountView } from '../accounts/views'
import type { Caller } from '../caller'
import { parseInput } from '../input'
import { type GuardRailsChange, guardRailsChange } from './views'

/** They hold from the next write on, also for an operation that is queued or half done. */
export async function setGuardRails(caller: Caller, accountId: string, input: GuardRailsChange): Promise<AccountView> {
  const account = await accountFor(caller, accountId, 'admin')
  const change = Object.entries(parseInput(guardRailsChange, input)).filter(([, value]) => value !== undefined)
  await changeAccount(account.id, async (tx) => {
    const before = guardRailsOf((await findAccount(tx, account.id)) ?? account)
    const after = { ...before, ...Object.fromEntries(change) }
    await tx.update(accounts).set(after).where(eq(accounts.id, account.id))
    await writeAudit(tx, caller, { action: 'guard-rails.set', account, target: account, before, after })
  })
  return getAccount(caller, accountId)
}
