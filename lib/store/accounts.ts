import { eq } from 'drizzle-orm'
import type { Queryable } from '@/db/client'
import { type Account, accounts } from '@/db/schema'

export async function findAccount(db: Queryable, id: string): Promise<Account | undefined> {
  const [account] = await db.select().from(accounts).where(eq(accounts.id, id))
  return account
}

/** Whether a recent listing vouches for what the inventory holds of the account. */
export function isFresh(account: Pick<Account, 'freshUntil'>): boolean {
  return account.freshUntil !== null && account.freshUntil.getTime() > Date.now()
}
