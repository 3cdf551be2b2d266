import type { Driver } from '@/lib/core/driver'
import { defineKindDriver, type KindDriver } from '@/lib/core/kind-driver'
import { withinQuota } from '@/lib/core/request-budget'
import { count } from '@/lib/core/words'
import { connectGoogle, type Google } from './api/client'
import { listManagers } from './api/compute'
import { listClusters } from './api/container'
import { catalog } from './catalog/catalog'
import { readPrices } from './catalog/prices'
import { listProjects } from './catalog/projects'
import { versionOffer } from './catalog/version-offer'
import { connectionDetails, kubernetesAccess } from './observe/access'
import { EVERY_NAME } from './observe/groups'
import { listAccount } from './observe/list'
import { readCluster, readPool } from './observe/read'
import { planClusterCreation } from './plan/create-cluster'
import { planPoolCreation } from './plan/create-pool'
import { planClusterDeletion } from './plan/delete-cluster'
import { planPoolDeletion } from './plan/delete-pool'
import { locateCluster, locatePool } from './plan/locate'
import { planRecreation, planRemoval } from './plan/node-verb'
import { resolveCluster } from './plan/resolve-cluster'
import { resolvePool } from './plan/resolve-pool'
import { planClusterUpdate } from './plan/update-cluster'
import { planPoolUpdate } from './plan/update-pool'
import type { AccountSettings } from './specs/account'
import type { ClusterSpec } from './specs/cluster-schema'
import { CLUSTER_KIND, POOL_KIND } from './specs/names'
import type { PoolSpec } from './specs/pool-schema'
import { clusterSteps } from './steps/cluster'
import { nodeSteps } from './steps/nodes'
import { poolSteps } from './steps/pool'
import { verifierOf } from './verify'

/** Nodes come from Compute, so a key that can only read GKE is not enough. */
async function test(google: Google): Promise<string> {
  const [{ clusters }] = await Promise.all([listClusters(google), listManagers.inProject(google, EVERY_NAME)])
  return `${google.principal} can read the project ${google.project}, which has ${count(clusters.length, 'cluster')}.`
}

function poolDriver(google: Google): KindDriver {
  return defineKindDriver<PoolSpec>({
    read: (ref) => readPool(google, ref),
    locate: (request) => locatePool(google, request),
    resolve: (request) => resolvePool(google, request),
    plan: {
      create: (request) => planPoolCreation(google, request),
      update: (request) => planPoolUpdate(google, request),
      delete: planPoolDeletion,
      verbs: { recreate: planRecreation, remove: planRemoval },
    },
  })
}

function clusterDriver(google: Google): KindDriver {
  return defineKindDriver<ClusterSpec>({
    read: (ref) => readCluster(google, ref),
    locate: (request) => locateCluster(google, request),
    resolve: (request) => resolveCluster(google, request),
    plan: {
      create: (request) => planClusterCreation(google, request),
      update: (request) => planClusterUpdate(google, request),
      delete: (request) => planClusterDeletion(google, request),
    },
  })
}

export const driver: Driver = {
  // GKE allows 3,000 a minute, and the rest is left for what processes have booked ahead. Each API counts apart.
  budgetOf: ({ api = 'container' }) => withinQuota(api, 2880, 60),
  connect(settings, context) {
    const google = connectGoogle(settings as AccountSettings, context)
    return {
      test: () => test(google),
      places: () => listProjects(google),
      list: () => listAccount(google),
      readPrices: (list) => readPrices(google, list),
      versionOffer: (cluster) => versionOffer(google, cluster.cloudId ?? ''),
      catalog: (name, given) => catalog(google, name, given),
      kinds: { [POOL_KIND]: poolDriver(google), [CLUSTER_KIND]: clusterDriver(google) },
      steps: { ...poolSteps(google), ...clusterSteps(google), ...nodeSteps(google) },
      connectionDetails: async (ref) => ({ data: await connectionDetails(google, ref), sensitive: false }),
      kubernetesAccess: (ref) => kubernetesAccess(google, ref),
      ...verifierOf(google),
      close: google.close,
    }
  },
}
