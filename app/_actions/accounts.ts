'use server'

import type { Outcome } from '@/components/data/outcome'
import { createAccount } from '@/lib/services/accounts/create'
import { refreshAccount } from '@/lib/services/accounts/refresh'
import { removeAccount } from '@/lib/services/accounts/remove'
import { testConnection } from '@/lib/services/accounts/test-connection'
import { updateAccount } from '@/lib/services/accounts/update'
import type { AccountChange, AccountInput, AccountView, ConnectionTest } from '@/lib/services/accounts/views'
import { startSandbox } from '@/lib/services/sandbox/start'
import { act } from '../_lib/act'

export async function createAccountAction(
  provider: string,
  input: Omit<AccountInput, 'provider'>,
): Promise<Outcome<AccountView>> {
  return act('create account', (caller) => createAccount(caller, { ...input, provider }))
}

export async function updateAccountAction(id: string, change: AccountChange): Promise<Outcome<AccountView>> {
  return act('update account', (caller) => updateAccount(caller, id, change))
}

export async function testConnectionAction(input: ConnectionTest): Promise<Outcome<{ message: string }>> {
  return act('test connection', (caller) => testConnection(caller, input))
}

export async function refreshAccountAction(id: string): Promise<Outcome<AccountView>> {
  return act('refresh account', (caller) => refreshAccount(caller, id))
}

export async function removeAccountAction(id: string): Promise<Outcome<void>> {
  return act('remove account', (caller) => removeAccount(caller, id))
}

export async function startSandboxAction(): Promise<Outcome<void>> {
  return act('start sandbox', (caller) => startSandbox(caller))
}
