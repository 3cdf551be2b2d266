import { isCloudError } from '@/lib/core/cloud-error'
import { mapLimited } from '@/lib/core/concurrency'
import type { Listing, ObservedResource } from '@/lib/core/observation'
import type { Api } from './api/client'
import { type Cluster, fetchClusters } from './api/clusters'
import { fetchMembers } from './api/nodes'
import { CALLS_AT_ONCE } from './api/paging'
import { fetchPools, withScaling } from './api/pools'
import { hasMasters, isClustersOwn, nodeObserver, observePools } from './observe/assemble'
import { clusterStatus, observeCluster } from './observe/cluster'
import { isInstance, observeInstance } from './observe/instance'

async function listCluster(api: Api, cluster: Cluster, gaps: string[]): Promise<ObservedResource[]> {
  const { ClusterId: id } = cluster
  if (clusterStatus(cluster).phase === 'creating' && !cluster.ClusterNodeNum)
    return [observeCluster(api.settings, cluster, [])]
  const orGap = <Result>(what: string, reading: Promise<Result>): Promise<Result | null> =>
    reading.catch((error: unknown) => {
      if (!isCloudError(error)) throw error
      gaps.push(`The ${what} of ${cluster.ClusterName || id} could not be read. ${error.message}`)
      return null
    })

  const [pools, members] = await Promise.all([
    orGap(
      'node pools',
      fetchPools(api, id).then((found) => withScaling(api, found)),
    ),
    orGap('nodes', fetchMembers(api, id, { withMasters: hasMasters(cluster) })),
  ])
  const observe = nodeObserver(api, cluster)
  const own = pools && members?.filter(({ node }) => isClustersOwn(node, pools)).map(observe)
  return [
    observeCluster(api.settings, cluster, own ?? null),
    ...((pools && (await orGap('scaling activities', observePools(api, cluster, pools, members)))) ?? []),
    ...(members ?? [])
      .filter(({ node }) => isInstance(node))
      .map((member) => observeInstance(id, member, observe(member))),
  ]
}

export async function listAccount(api: Api): Promise<Listing> {
  const gaps: string[] = []
  const found = await mapLimited(await fetchClusters(api), CALLS_AT_ONCE, (cluster) => listCluster(api, cluster, gaps))
  return { resources: found.flat(), gaps }
}
