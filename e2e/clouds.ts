import { expect } from '@playwright/test'
import type { TestSandbox, TestServer } from '@/test/server'

/** What connects an account to the sandbox's GKE. */
export const gkeSettings = async (sandbox: TestSandbox) =>
  (await sandbox.admin('GET', '/accounts')).find(({ provider }) => provider === 'gke').settings

export const countWrites = async (sandbox: TestSandbox) =>
  (await sandbox.admin('GET', '/calls')).filter(({ write }) => write).length

export const accountNamed = async (server: TestServer, name: string) =>
  (await server.api('GET', `/accounts?account=${name}`)).body.items[0]

export const refresh = async (server: TestServer, name: string) =>
  server.api('POST', `/accounts/${(await accountNamed(server, name)).id}/refresh`)

/** Ends a test's faults. The regular listing may have met one, which would leave the next test a stale account. */
export async function mendGke(server: TestServer, sandbox: TestSandbox) {
  await sandbox.admin('DELETE', '/faults')
  await expect.poll(async () => (await refresh(server, 'sandbox-gke')).body.status).toBe('fresh')
}

/** Ends a key from the control `createKey`, with the tokens that it has earned. */
export async function expireGkeKey(sandbox: TestSandbox, { id }: { id: string }) {
  await sandbox.admin('POST', '/controls/gke/expireKey', { id })
  await sandbox.admin('POST', '/controls/gke/expireTokens')
}
