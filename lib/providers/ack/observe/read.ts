import type { ObservedResource, ResourceRef } from '@/lib/core/observation'
import { readFromListing } from '@/lib/outbound/share'
import type { Api } from '../api/client'
import { findCluster, findClusterNamed } from '../api/clusters'
import { findPoolNamed, getPool, listPools } from '../api/pools'
import { observeCluster } from './cluster'
import { observeNodes } from './nodes'
import { observePool } from './pool'

export async function readCluster(api: Api, ref: ResourceRef): Promise<ObservedResource | null> {
  const id = ref.cloudId ?? (await findClusterNamed(api, ref.cloudName))?.clusterId
  const cluster = id ? await findCluster(api, id) : null
  if (!cluster) return null
  const pools = await listPools(api, cluster.clusterId)
  const pooled = pools.reduce((sum, pool) => sum + (pool.status?.totalNodes ?? 0), 0)
  // The API has no filter for nodes outside pools, so all nodes are listed, but only when there may be such nodes.
  const hasOwnNodes = cluster.clusterType === 'Kubernetes' || (cluster.size ?? 0) > pooled
  const nodes = hasOwnNodes ? await observeNodes(api, cluster.clusterId) : undefined
  const observed = await observeCluster(api, cluster, pools, nodes?.ofPool('') ?? [])
  return { ...observed, mayLackNodes: nodes?.mayLackNodes ?? false }
}

const fromCluster = readFromListing(listPools, (pool) => pool.nodepoolInfo.nodepoolId)

export async function readPool(api: Api, { scope, cloudId, cloudName }: ResourceRef): Promise<ObservedResource | null> {
  const pool = cloudId
    ? await fromCluster(api, scope, cloudId, () => getPool(api, scope, cloudId))
    : await findPoolNamed(api, scope, cloudName)
  if (!pool) return null
  return observePool(api, scope, pool, await observeNodes(api, scope, pool.nodepoolInfo.nodepoolId))
}
