import { eq } from 'drizzle-orm'
import * as z from 'zod'
import { database } from '@/db/client'
import { type Account, accounts } from '@/db/schema'
import { stableJson } from '@/lib/core/json'
import { syncAccount } from '@/lib/engine/sync'
import { SERVER } from '@/lib/store/audit'
import { refuseBlocking, ServiceError } from '../errors'
import { parseInput } from '../input'
import { insertAccount, rewriteAccount } from './save'
import { nameProblems, providerNamed, readSettings } from './settings'
import { presentSettings } from './update'
import { accountInput } from './views'

async function connect(published: z.output<typeof accountInput>): Promise<Account> {
  const { name, provider } = published
  const { settings, problems } = readSettings(providerNamed(provider), published.settings)
  refuseBlocking([...nameProblems(name), ...problems])
  const [account] = await database().select().from(accounts).where(eq(accounts.name, name))
  if (!account) return insertAccount(SERVER, { name, provider, settings, sandbox: true })
  if (!account.sandbox || account.provider !== provider) {
    throw new ServiceError(
      'conflict',
      `The account ${name} is not a sandbox account. Rename it to make room for the sandbox.`,
    )
  }
  const present = await presentSettings(account)
  return stableJson(present) === stableJson(settings)
    ? account
    : rewriteAccount(SERVER, account, present, { name, settings })
}

/** Makes the accounts that a sandbox publishes, or points them at it again, and answers once each has been read. */
export async function connectSandboxAccounts(published: unknown): Promise<void> {
  const connected = await Promise.all(parseInput(z.array(accountInput), published).map(connect))
  await Promise.all(connected.map(syncAccount))
}
