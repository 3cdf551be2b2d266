import { afterAll, beforeAll, expect } from 'vitest'
import { setKubeconfig } from '@/lib/services/kubernetes/kubeconfig'
import { listNodes } from '@/lib/services/nodes/list'
import { getOperation } from '@/lib/services/operations/get'
import { planFromFile } from '@/lib/services/plans/from-file'
import { listResources } from '@/lib/services/resources/list'
import { startSandbox } from '@/sandbox/sandbox'
import { startStack } from '../stack'
import { startApiServer } from './api-server'
import { objectsOf } from './objects'

export const eventually = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 60_000, interval: 100 })

async function openWorld(providers: string[]) {
  process.env.NODEYARD_KUBERNETES_LOOPBACK = '1'
  const [api, stack, sandbox] = await Promise.all([
    startApiServer(),
    startStack(),
    startSandbox({ providers, operationMs: 60 }),
  ])
  const { admin } = stack
  const kube = objectsOf(api)
  const nodes = async (query: object) => (await listNodes(admin, { ...query, limit: 1000 })).items

  return {
    ...stack,
    api,
    kube,
    sandbox,
    nodes,
    waitingFor: async (id: string) =>
      (await getOperation(admin, id)).steps.map((step) => step.waitingFor ?? '').join(''),
    /** Connects the provider's account, and registers the nodes of its cluster `demo`. */
    async open(provider: string, { paste = true } = {}) {
      const account = await stack.connect(sandbox.emulators[provider].account)
      const [cluster] = (await listResources(admin, { account: account.name, category: 'cluster', name: 'demo' })).items
      await kube.register(await nodes({ cluster: cluster.id }))
      if (paste) await setKubeconfig(admin, cluster.id, { kubeconfig: api.kubeconfig() })
      const plan = (kind: string, name: string, spec: object, caller = admin) =>
        planFromFile(caller, { kind, name, account: account.name, spec: spec as never })
      async function createPool(kind: string, name: string, spec: object) {
        const { id } = (await stack.succeed(await plan(kind, name, spec))).resource
        const members = await nodes({ pool: id })
        await kube.register(members)
        return { id, members }
      }
      return { account, cluster, plan, createPool }
    },
    async close() {
      await stack.stop()
      await Promise.all([sandbox.close(), api.stop()])
    },
  }
}

/** The services, emulated clouds and one real Kubernetes API, for the tests of a `describe`. */
export function useWorld(...providers: string[]) {
  const world = {} as Awaited<ReturnType<typeof openWorld>>
  beforeAll(async () => void Object.assign(world, await openWorld(providers)), 240_000)
  afterAll(() => world.close?.())
  return world
}
