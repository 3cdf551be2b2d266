import { type Caller, requireAdmin } from '../caller'
import { refuseBlocking } from '../errors'
import { parseInput } from '../input'
import { getAccount } from './get'
import { insertAccount } from './save'
import { nameProblems, providerNamed, readSettings } from './settings'
import { type AccountInput, type AccountView, accountInput } from './views'

/** Answers at once. The worker then reads the account, and its status leaves `new`. */
export async function createAccount(caller: Caller, input: AccountInput): Promise<AccountView> {
  requireAdmin(caller)
  const given = parseInput(accountInput, input)
  const name = given.name.trim()
  const { settings, problems } = readSettings(providerNamed(given.provider), given.settings)
  refuseBlocking([...nameProblems(name), ...problems])
  const { provider, readOnly } = given
  const account = await insertAccount(caller, { name, provider, settings, readOnly, sandbox: false })
  return getAccount(caller, account.id)
}
