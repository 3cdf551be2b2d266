import { orGap, orNull } from '@/lib/core/cloud-error'
import { mapLimited } from '@/lib/core/concurrency'
import type { Listing, ObservedNode, ObservedResource, ResourceRef } from '@/lib/core/observation'
import type { Api } from '../api/client'
import { findCluster, findClusterNamed, hasMachines, type ListedCluster, listClusters } from '../api/clusters'
import { findPoolNamed, getPool, listPools } from '../api/pools'
import { observeCluster } from './cluster'
import { observeNodes } from './nodes'
import { observePool } from './pool'

/** Few enough that a form's call does not queue long behind a listing in the request budget. */
const CLUSTERS_AT_ONCE = 8

async function listCluster(api: Api, cluster: ListedCluster, gaps: string[]): Promise<ObservedResource[]> {
  const { clusterId, name } = cluster
  const pools = await listPools(api, clusterId)
  const nodes = await orGap(gaps, `The nodes of ${name}`, observeNodes(api, clusterId))
  const nodesOf = (poolId: string): ObservedNode[] | null => nodes && (nodes.get(poolId) ?? [])
  return Promise.all([
    observeCluster(api, cluster, pools, nodesOf('')),
    ...pools.map((pool) => observePool(api, clusterId, pool, nodesOf(pool.nodepoolInfo.nodepoolId))),
  ])
}

export async function listAccount(api: Api): Promise<Listing> {
  const gaps: string[] = []
  const clusters = (await listClusters(api)).filter(hasMachines)
  const found = await mapLimited(clusters, CLUSTERS_AT_ONCE, (cluster) =>
    orGap(gaps, `The cluster ${cluster.name}`, listCluster(api, cluster, gaps)),
  )
  return { resources: found.flatMap((resources) => resources ?? []), gaps }
}

async function readCluster(api: Api, ref: ResourceRef): Promise<ObservedResource | null> {
  const id = ref.cloudId ?? (await findClusterNamed(api, ref.cloudName))?.clusterId
  const cluster = id ? await findCluster(api, id) : null
  if (!cluster) return null
  const pools = await listPools(api, cluster.clusterId)
  const pooled = pools.reduce((sum, pool) => sum + (pool.status?.totalNodes ?? 0), 0)
  // Nodes of no pool cannot be asked for by themselves, so every node is read, and only where some may exist.
  const hasOwnNodes = cluster.clusterType === 'Kubernetes' || (cluster.size ?? 0) > pooled
  const nodes = hasOwnNodes ? (await observeNodes(api, cluster.clusterId)).get('') : undefined
  return observeCluster(api, cluster, pools, nodes ?? [])
}

async function readPool(api: Api, { scope, cloudId, cloudName }: ResourceRef): Promise<ObservedResource | null> {
  const pool = cloudId ? await getPool(api, scope, cloudId) : await findPoolNamed(api, scope, cloudName)
  if (!pool) return null
  const id = pool.nodepoolInfo.nodepoolId
  return observePool(api, scope, pool, (await observeNodes(api, scope, id)).get(id) ?? [])
}

export function readResource(api: Api, ref: ResourceRef): Promise<ObservedResource | null> {
  return orNull(ref.kind === 'ack-cluster' ? readCluster(api, ref) : readPool(api, ref))
}
