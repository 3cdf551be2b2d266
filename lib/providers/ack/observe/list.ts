import pMap from 'p-map'
import { orGap } from '@/lib/core/cloud-error'
import type { Listing, ObservedResource } from '@/lib/core/observation'
import type { Api } from '../api/client'
import { hasMachines, type ListedCluster, listClusters } from '../api/clusters'
import { listPools } from '../api/pools'
import { observeCluster } from './cluster'
import { observeNodes } from './nodes'
import { observePool } from './pool'

/** Few enough that a form's call does not queue long behind a listing in the request budget. */
const CLUSTERS_AT_ONCE = 8

async function listCluster(api: Api, cluster: ListedCluster, gaps: string[]): Promise<ObservedResource[]> {
  const { clusterId, name } = cluster
  const pools = await listPools(api, clusterId)
  const nodes = await orGap(gaps, `The nodes of ${name}`, observeNodes(api, clusterId))
  const observed = await Promise.all([
    observeCluster(api, cluster, pools, nodes?.ofPool('') ?? null),
    ...pools.map((pool) => observePool(api, clusterId, pool, nodes ?? null)),
  ])
  return observed.map((resource) => ({ ...resource, mayLackNodes: nodes?.mayLackNodes ?? false }))
}

export async function listAccount(api: Api): Promise<Listing> {
  const gaps: string[] = []
  const clusters = (await listClusters(api)).filter(hasMachines)
  const found = await pMap(
    clusters,
    (cluster) => orGap(gaps, `The cluster ${cluster.name}`, listCluster(api, cluster, gaps)),
    { concurrency: CLUSTERS_AT_ONCE },
  )
  return { resources: found.flatMap((resources) => resources ?? []), gaps }
}
