import { and, eq } from 'drizzle-orm'
import { database } from '@/db/client'
import { accounts, resources } from '@/db/schema'
import { adopt } from '@/lib/engine/adopt'
import { syncAccount } from '@/lib/engine/sync'
import { SERVER } from '@/lib/store/audit'

const DRIFTING = { account: 'sandbox-gke', pool: 'system', size: 2 }

/** Gives a new sandbox its one drift: a pool is adopted, and then resized behind Nodeyard's back. */
export async function stageDrift(sandboxUrl: string): Promise<void> {
  const [found] = await database()
    .select({ account: accounts, pool: resources })
    .from(resources)
    .innerJoin(accounts, eq(accounts.id, resources.accountId))
    .where(and(eq(accounts.name, DRIFTING.account), eq(accounts.sandbox, true), eq(resources.name, DRIFTING.pool)))
  if (!found || !(await adopt(SERVER, found.account, found.pool))) return
  const control = `${sandboxUrl}/_sandbox/controls/${found.account.provider}/resize`
  const response = await fetch(control, { method: 'POST', body: JSON.stringify(DRIFTING) })
  if (!response.ok) throw new Error(`The sandbox could not resize ${DRIFTING.pool}: ${await response.text()}`)
  await syncAccount(found.account)
}
