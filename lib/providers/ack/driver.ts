import { orNull } from '@/lib/core/cloud-error'
import type { Connection, Driver } from '@/lib/core/driver'
import { defineKindDriver } from '@/lib/core/kind-driver'
import { count, listWords } from '@/lib/core/words'
import { type Api, openApi } from './api/client'
import { hasMachines, listClusters } from './api/clusters'
import { listVpcs } from './api/network'
import { listRegions } from './api/offer'
import { catalog } from './catalog'
import { readPrices } from './catalog/prices'
import { versionOffer } from './catalog/version-offer'
import { connectionData, kubernetesAccess } from './observe/access'
import { listAccount } from './observe/list'
import { presentParts } from './observe/parts'
import { readCluster, readPool } from './observe/read'
import { clusterPlanners, poolPlanners } from './plan'
import { locateCluster, locatePool } from './plan/locate'
import { resolveCluster } from './plan/resolve-cluster'
import { resolvePool } from './plan/resolve-pool'
import type { AccountSettings } from './specs/account'
import type { ClusterSpec } from './specs/cluster-fields'
import type { PoolSpec } from './specs/pool-fields'
import { clusterSteps } from './steps/change-cluster'
import { poolSteps } from './steps/change-pool'
import { createCluster } from './steps/create-cluster'
import { networkSteps } from './steps/create-network'
import { createPool } from './steps/create-pool'
import { enableAutoscaler } from './steps/enable-autoscaler'
import { removalSteps } from './steps/remove-network'
import { verifierOf } from './verify'

/** ACK, VPC and ECS each have permissions of their own, so each is asked. */
async function test(api: Api): Promise<string> {
  const [listed] = await Promise.all([listClusters(api), listVpcs(api, api.homeRegion), listRegions(api)])
  const clusters = listed.filter(hasMachines)
  const regions = [...new Set(clusters.map((cluster) => cluster.regionId))]
  return `Reached ACK, VPC and ECS, and found ${count(clusters.length, 'cluster')}${regions.length > 0 ? ` in ${listWords(regions)}` : ''}.`
}

export const driver: Driver = {
  // Alibaba counts each action apart, but shows the limits only in an account's Quota Center, so the figure is our own.
  // https://help.aliyun.com/en/openapi/throttling-and-quota-management
  budgetOf: ({ action }) => ({ name: action, perSecond: 50, burst: 250 }),
  connect(settings, context): Connection {
    const api = openApi(settings as AccountSettings, context)
    return {
      test: () => test(api),
      list: () => listAccount(api),
      kinds: {
        'ack-cluster': defineKindDriver<ClusterSpec>({
          read: (ref) => orNull(readCluster(api, ref)),
          locate: locateCluster,
          resolve: (request) => resolveCluster(api, request),
          plan: clusterPlanners(api),
        }),
        'ack-node-pool': defineKindDriver<PoolSpec>({
          read: (ref) => orNull(readPool(api, ref)),
          locate: (request) => locatePool(api, request),
          resolve: (request) => resolvePool(api, request),
          plan: poolPlanners(api),
        }),
      },
      readPrices: (list) => readPrices(api, list),
      versionOffer: (cluster) => versionOffer(api, cluster.cloudId ?? ''),
      catalog: (name, given) => catalog(api, name, given),
      steps: {
        ...networkSteps(api),
        ...removalSteps(api),
        'create-cluster': createCluster(api),
        ...clusterSteps(api),
        'create-pool': createPool(api),
        ...poolSteps(api),
        'enable-autoscaler': enableAutoscaler(api),
      },
      presentParts: (parts) => presentParts(api, parts),
      connectionDetails: async (ref) => ({ data: await connectionData(api, ref.cloudId ?? ''), sensitive: true }),
      kubernetesAccess: (cluster) => kubernetesAccess(api, cluster.cloudId ?? ''),
      ...verifierOf(api),
      close: async () => {},
    }
  },
}
