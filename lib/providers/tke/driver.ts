import type { Connection, Driver } from '@/lib/core/driver'
import { type DriverPlan, defineKindDriver, type PlanRequest } from '@/lib/core/kind-driver'
import { count } from '@/lib/core/words'
import { type Api, openApi } from './api/client'
import { budgetOf } from './api/quotas'
import { versionOffer } from './api/versions'
import { catalog } from './catalog/catalog'
import { readPrices } from './catalog/prices'
import { kubernetesAccess } from './observe/kubernetes-access'
import { listAccount } from './observe/list'
import { readCluster, readInstance, readPool } from './observe/read'
import { planCluster, planClusterChange } from './plan/cluster'
import { planInstance, planInstanceChange } from './plan/instance'
import { locateCluster, locateMember } from './plan/locate'
import { planPool } from './plan/pool-create'
import { planNodeRemoval, planNodeReplacement } from './plan/pool-nodes'
import { planPoolChange } from './plan/pool-update'
import { planCleanUp, planClusterDeletion, planInstanceDeletion, planPoolDeletion } from './plan/removal'
import { resolveCluster } from './plan/resolve-cluster'
import { resolveInstance } from './plan/resolve-instance'
import { resolvePool } from './plan/resolve-pool'
import { withClusterVpc } from './plan/vpc'
import type { AccountSettings } from './specs/account'
import type { ClusterSpec } from './specs/cluster-fields'
import type { InstanceSpec } from './specs/instance-fields'
import type { PoolSpec } from './specs/pool-fields'
import { createCluster, modifyCluster } from './steps/cluster'
import { createInstance, setSecurityGroup } from './steps/instance'
import { destroyLeftover, presentParts } from './steps/leftovers'
import { createPool } from './steps/pool-create'
import { poolSettingSteps } from './steps/pool-settings'
import { resizePool } from './steps/pool-size'
import { deleteCluster, deletePool, removeNodes } from './steps/removal'
import { upgradeCluster, upgradeNodes } from './steps/upgrade'
import { verifierOf } from './verify'

function kindsOf(api: Api): Connection['kinds'] {
  const cleanUp = (request: PlanRequest): Promise<DriverPlan> => planCleanUp(api, request)
  return {
    'tke-cluster': defineKindDriver<ClusterSpec>({
      read: (ref) => readCluster(api, ref),
      locate: async (request) => locateCluster(api, request),
      resolve: (request) => resolveCluster(api, request),
      plan: {
        create: (request) => planCluster(api, request),
        update: (request) => planClusterChange(api, request),
        delete: (request) => planClusterDeletion(api, request),
        cleanUp,
      },
    }),
    'tke-node-pool': defineKindDriver<PoolSpec>({
      read: (ref) => readPool(api, ref),
      locate: (request) => locateMember(api, request),
      resolve: async (request) => withClusterVpc(api, request, await resolvePool(api, request)),
      plan: {
        create: (request) => planPool(api, request),
        update: (request) => planPoolChange(api, request),
        delete: (request) => planPoolDeletion(api, request),
        verbs: {
          'remove-node': (request) => planNodeRemoval(api, request),
          replace: (request) => planNodeReplacement(api, request),
        },
        cleanUp,
      },
    }),
    'tke-instance': defineKindDriver<InstanceSpec>({
      read: (ref) => readInstance(api, ref),
      locate: (request) => locateMember(api, request),
      resolve: async (request) =>
        withClusterVpc(api, request, await resolveInstance(api, request.spec, request.before)),
      plan: {
        create: (request) => planInstance(api, request),
        update: (request) => planInstanceChange(api, request),
        delete: (request) => planInstanceDeletion(api, request),
        cleanUp,
      },
    }),
  }
}

export const driver: Driver = {
  budgetOf,
  connect(settings, context) {
    const api = openApi(settings as AccountSettings, context)
    return {
      async test() {
        const { TotalCount = 0 } = await api.tke('DescribeClusters', { Limit: 1 })
        return `Reached TKE in ${api.settings.region}, which has ${count(TotalCount, 'cluster')}.`
      },
      async places() {
        const { RegionInstanceSet } = await api.tke('DescribeRegions', null)
        return (RegionInstanceSet ?? []).map(({ RegionName = '' }) => ({ value: RegionName }))
      },
      list: () => listAccount(api),
      kinds: kindsOf(api),
      readPrices: (list) => readPrices(api, list),
      versionOffer: (cluster) => versionOffer(api, cluster.cloudId ?? ''),
      catalog: (name, given) => catalog(api, name, given),
      steps: {
        'create-instance': createInstance(api),
        'set-security-group': setSecurityGroup(api),
        'create-pool': createPool(api),
        'resize-pool': resizePool(api),
        ...poolSettingSteps(api),
        'remove-nodes': removeNodes(api),
        'delete-pool': deletePool(api),
        'create-cluster': createCluster(api),
        'modify-cluster': modifyCluster(api),
        'upgrade-cluster': upgradeCluster(api),
        'upgrade-nodes': upgradeNodes(api),
        'delete-cluster': deleteCluster(api),
        'destroy-leftover': destroyLeftover(api),
      },
      presentParts: (parts) => presentParts(api, parts),
      kubernetesAccess: (cluster) => kubernetesAccess(api, cluster.cloudId ?? ''),
      ...verifierOf(api),
      close: async () => {},
    }
  },
}
