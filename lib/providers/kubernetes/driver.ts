import { setMaxListeners } from 'node:events'
import { catalogNamed, type Driver } from '@/lib/core/driver'
import type { KindDriver } from '@/lib/core/kind-driver'
import type { ObservedResource } from '@/lib/core/observation'
import { lacks } from '@/lib/core/verification'
import { count } from '@/lib/core/words'
import { connectKubernetes, type Kubernetes, notKubernetes } from '@/lib/kubernetes/client'
import { resolveHost } from '@/lib/outbound/resolve-host'
import { accessOf, clusterNameOf } from './api/access'
import { openNodeReader } from './api/nodes'
import { resourcesOf } from './observe/list'
import { plainVersion, pooledNodeOf } from './observe/node'
import type { AccountSettings } from './specs/account'
import { clusterKind, poolKind, WATCH_ONLY } from './specs/kinds'

const CHANGING = ['plan', 'change-pools', 'change-clusters'] as const

export const driver: Driver = {
  budgetOf: () => ({ perSecond: 50, burst: 250 }),
  connect(given, context) {
    const settings = given as AccountSettings
    const closing = new AbortController()
    const { signal } = closing
    setMaxListeners(0, signal)
    const api: Kubernetes = async (call) =>
      connectKubernetes(await accessOf(settings), { ...context, resolve: resolveHost, signal })(call)
    const nodes = openNodeReader(api, (node) => pooledNodeOf(node, settings.pool_label), signal)
    const clusterId = async (): Promise<string> => (await accessOf(settings)).server.replace(/\/+$/, '')

    async function observe(): Promise<ObservedResource[]> {
      const listed = await nodes.read()
      const joined = await context.shownElsewhere?.(listed.flatMap(({ machineUuid }) => machineUuid ?? []))
      const all = listed.filter(({ machineUuid = '' }) => !joined?.has(machineUuid))
      const { body } = await api<{ gitVersion?: unknown } | null>({ action: 'read the version', path: '/version' })
      if (typeof body?.gitVersion !== 'string') throw notKubernetes('The server’s version')
      const cluster = { cloudId: await clusterId(), name: clusterNameOf(settings) }
      return resourcesOf({ ...cluster, version: plainVersion(body.gitVersion) }, all)
    }

    const read: KindDriver['read'] = async ({ kind, cloudId, cloudName }) =>
      (await observe()).find(
        (found) => found.kind === kind && (cloudId ? found.cloudId === cloudId : found.cloudName === cloudName),
      ) ?? null

    return {
      async test() {
        const [cluster, ...pools] = await observe()
        const total = pools.reduce((sum, { wantedNodes }) => sum + wantedNodes, cluster?.nodes?.length ?? 0)
        return `${cluster?.cloudName} runs Kubernetes ${cluster?.version}, with ${count(total, 'node')} and ${count(pools.length, 'pool')}.`
      },
      list: async () => ({ resources: await observe(), gaps: [] }),
      kinds: {
        [clusterKind.id]: { read, locate: async ({ patch }) => ({ scope: '', clusterId: null, patch }) },
        [poolKind.id]: {
          read,
          locate: ({ patch }) => clusterId().then((id) => ({ scope: id, clusterId: id, patch })),
        },
      },
      catalog: async (name) => catalogNamed({}, name),
      steps: {},
      kubernetesAccess: () => accessOf(settings),
      watch: nodes.watch,
      verify: async () => ({
        checks: CHANGING.map((capability) => lacks({ capability, name: 'Change machines' }, WATCH_ONLY)),
      }),
      close: async () => closing.abort(),
    }
  },
}
