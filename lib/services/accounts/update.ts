import type { Account } from '@/db/schema'
import { isCloudError } from '@/lib/core/cloud-error'
import type { Spec } from '@/lib/core/json'
import { mapSecrets } from '@/lib/core/secrets'
import { shapeOf } from '@/lib/core/shape'
import { openSettings } from '@/lib/engine/connections'
import { providerOf } from '@/lib/providers/specs'
import type { Caller } from '../caller'
import { refuseBlocking } from '../errors'
import { parseInput } from '../input'
import { getAccount } from './get'
import { accountFor } from './internal'
import { rewriteAccount } from './save'
import { nameProblems, readSettings } from './settings'
import { type AccountChange, type AccountView, accountChange } from './views'

/** Secrets that cannot be opened count as unset, so that typing them again mends the account. */
export async function presentSettings(account: Account): Promise<Spec> {
  try {
    return await openSettings(account)
  } catch (error) {
    if (!isCloudError(error, 'denied')) throw error
    return mapSecrets(shapeOf(providerOf(account.provider).account), account.settings, () => undefined)
  }
}

/** Renames an account or replaces its credentials. What it manages stays as it is. */
export async function updateAccount(caller: Caller, id: string, input: AccountChange): Promise<AccountView> {
  const account = await accountFor(caller, id, 'admin')
  const change = parseInput(accountChange, input)
  const name = change.name?.trim() ?? account.name
  const present = await presentSettings(account)
  const { settings, problems } = readSettings(providerOf(account.provider), change.settings ?? {}, present)
  refuseBlocking([...nameProblems(name), ...problems])
  await rewriteAccount(caller, account, present, { name, settings })
  return getAccount(caller, id)
}
