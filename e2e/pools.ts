import { expect } from '@playwright/test'
import type { TestServer } from '@/test/server'

/** Makes a GKE pool in the sandbox's demo cluster through REST, and answers once it is there. */
export async function makePool(server: TestServer, name: string, spec = {}) {
  const file = { kind: 'gke-node-pool', name, account: 'sandbox-gke', spec: { cluster: 'demo', nodeCount: 1, ...spec } }
  const { body: plan } = await server.api('POST', '/plans', file)
  const { body: operation } = await server.api('POST', `/plans/${plan.id}/apply`, { confirm: plan.confirmations })
  await expect.poll(async () => (await server.api('GET', `/operations/${operation.id}`)).body.state).toBe('succeeded')
  return { id: operation.resource.id as string, planId: plan.id as string, operationId: operation.id as string }
}
