import { expect } from '@playwright/test'
import type { TestServer } from '@/test/server'

/** Makes a resource in the sandbox through REST, and answers once it is there. */
export async function makeResource(server: TestServer, kind: string, name: string, spec: object) {
  const file = { kind, name, account: `sandbox-${kind.split('-')[0]}`, spec }
  const { body: plan } = await server.api('POST', '/plans', file)
  expect(plan, JSON.stringify(plan)).toHaveProperty('id')
  const { body: operation } = await server.api('POST', `/plans/${plan.id}/apply`, { confirm: plan.confirmations })
  const state = async () => (await server.api('GET', `/operations/${operation.id}`)).body.state
  await expect.poll(state, { timeout: 120_000, intervals: [250] }).toBe('succeeded')
  return {
    id: operation.resource.id as string,
    accountId: operation.accountId as string,
    planId: plan.id as string,
    operationId: operation.id as string,
  }
}

/** A GKE pool in the demo cluster. */
export const makePool = (server: TestServer, name: string, spec = {}) =>
  makeResource(server, 'gke-node-pool', name, { cluster: 'demo', nodeCount: 1, ...spec })
