import type { Driver, KubernetesAccess } from '@/lib/core/driver'
import { count } from '@/lib/core/words'
import { type Api, openApi } from './api'
import { catalog } from './catalog'
import { listAccount } from './observe/list'
import { readResource } from './observe/read'
import { planCluster } from './plan/cluster'
import { locate } from './plan/locate'
import { planNodeGroup } from './plan/node-group'
import { resolveCluster } from './plan/resolve-cluster'
import { resolveNodeGroup } from './plan/resolve-node-group'
import type { AccountSettings } from './specs/account'
import { type ClusterSpec, clusterKind } from './specs/cluster'
import type { NodeGroupSpec } from './specs/node-group-schema'
import { stepsOf } from './steps'

/** The API server takes the account's IAM token, and maps its k8s.cluster-api roles to groups. */
async function kubernetesAccess(api: Api, clusterId: string): Promise<KubernetesAccess | null> {
  const { master } = await api.read('Cluster', 'get', { clusterId })
  const server = master?.endpoints?.externalV4Endpoint || master?.endpoints?.internalV4Endpoint
  const authority = master?.masterAuth?.clusterCaCertificate
  if (!server || !authority) return null
  return { server, caData: Buffer.from(authority).toString('base64'), token: await api.iamToken() }
}

export const driver: Driver = {
  requestsPerSecond: 50,
  connect(settings, context) {
    const api = openApi(settings as AccountSettings, context)
    return {
      async test() {
        const clusters = await api.all('Cluster', 'list', { folderId: api.folderId })
        return `Signed in as ${api.serviceAccountId}. The folder ${api.folderId} has ${count(clusters.length, 'cluster')}.`
      },
      list: () => listAccount(api),
      read: (ref) => readResource(api, ref),
      catalog: (name, given) => catalog(api, name, given),
      locate: (request) => locate(api, request),
      resolve: ({ ref, spec, before }) =>
        ref.kind === clusterKind.id
          ? resolveCluster(api, spec as ClusterSpec, before as ClusterSpec | null)
          : resolveNodeGroup(api, spec as NodeGroupSpec, before as NodeGroupSpec | null),
      plan: (request) => (request.ref.kind === clusterKind.id ? planCluster : planNodeGroup)(api, request),
      steps: stepsOf(api),
      kubernetesAccess: async ({ cloudId }) => (cloudId ? kubernetesAccess(api, cloudId) : null),
      close: async () => api.close(),
    }
  },
}
