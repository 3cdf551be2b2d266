import type { Caller } from '../caller'
import { accountFor } from './internal'
import { accountViewer } from './view'
import type { AccountView } from './views'

export async function getAccount(caller: Caller, id: string): Promise<AccountView> {
  const account = await accountFor(caller, id, 'viewer')
  return (await accountViewer(caller, [account]))(account)
}
