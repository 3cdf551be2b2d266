import type { Driver } from '@/lib/core/driver'
import { defineKindDriver } from '@/lib/core/kind-driver'
import { count } from '@/lib/core/words'
import { openApi } from './api/client'
import { catalog } from './catalog'
import { listFolders } from './catalog/folders'
import { readPrices } from './catalog/prices'
import { versionOffer } from './catalog/versions'
import { kubernetesAccess } from './observe/kubernetes-access'
import { listAccount } from './observe/list'
import { readCluster, readNodeGroup } from './observe/read'
import { clusterPlanners } from './plan/cluster'
import { locateCluster, locateNodeGroup } from './plan/locate'
import { nodeGroupPlanners } from './plan/node-group'
import { resolveCluster } from './plan/resolve-cluster'
import { resolveNodeGroup } from './plan/resolve-node-group'
import type { AccountSettings } from './specs/account'
import { type ClusterSpec, clusterKind } from './specs/cluster'
import { nodeGroupKind } from './specs/node-group'
import type { NodeGroupSpec } from './specs/node-group-schema'
import { clusterSteps } from './steps/cluster'
import { nodeGroupSteps } from './steps/node-group'
import { verifierOf } from './verify'

export const driver: Driver = {
  // Yandex documents no limit on the rate of these calls, so the figure is our own.
  budgetOf: () => ({ perSecond: 50, burst: 250 }),
  connect(settings, context) {
    const api = openApi(settings as AccountSettings, context)
    return {
      async test() {
        const clusters = await api.all('Cluster', 'list', { folderId: api.folderId })
        return `Signed in as ${api.serviceAccountId}. The folder ${api.folderId} has ${count(clusters.length, 'cluster')}.`
      },
      places: () => listFolders(api),
      list: () => listAccount(api),
      kinds: {
        [clusterKind.id]: defineKindDriver<ClusterSpec>({
          read: (ref) => readCluster(api, ref),
          locate: locateCluster,
          resolve: (request) => resolveCluster(api, request),
          plan: clusterPlanners(api),
        }),
        [nodeGroupKind.id]: defineKindDriver<NodeGroupSpec>({
          read: (ref) => readNodeGroup(api, ref),
          locate: (request) => locateNodeGroup(api, request),
          resolve: (request) => resolveNodeGroup(api, request),
          plan: nodeGroupPlanners(api),
        }),
      },
      readPrices: () => readPrices(api),
      versionOffer: (cluster) => versionOffer(api, cluster.cloudId ?? ''),
      catalog: (name, given) => catalog(api, name, given),
      steps: { ...clusterSteps(api), ...nodeGroupSteps(api) },
      kubernetesAccess: async ({ cloudId }) => (cloudId ? kubernetesAccess(api, cloudId) : null),
      ...verifierOf(api),
      close: async () => api.close(),
    }
  },
}
