import { CloudError, orGap, orNull } from '@/lib/core/cloud-error'
import type { Listing, ObservedResource, ResourceRef } from '@/lib/core/observation'
import { listWords } from '@/lib/core/words'
import { groupAddress } from '../api/compute'
import { getCluster, listClusters, poolIn } from '../api/container'
import type { Google, NodePool } from '../api/google'
import { CLUSTER_KIND, clusterPath } from '../specs/names'
import { type Groups, readGroups } from './groups'
import { observeCluster, observePool } from './observe'

/** The path of a cluster, or of a pool's cluster. */
export function clusterOf(google: Google, { kind, scope, cloudName }: ResourceRef): string {
  return kind === CLUSTER_KIND ? clusterPath({ project: google.project, location: scope, cluster: cloudName }) : scope
}

function silentZones(pool: NodePool, groups: Groups): string[] {
  const zones = (pool.instanceGroupUrls ?? []).map((url) => groupAddress(url).zone)
  return zones.filter((zone) => groups.unreachable.includes(zone))
}

const noAnswer = (service: string, zones: string[]): string =>
  `${service} did not answer for ${listWords([...new Set(zones)])}.`

/** Three calls, plus paging: clusters with their pools, then every group and every machine. */
export async function listAccount(google: Google): Promise<Listing> {
  const { clusters, missingZones } = await listClusters(google)
  const resources = clusters.map((cluster) => observeCluster(google, cluster))
  const gaps = missingZones.length > 0 ? [noAnswer('GKE', missingZones)] : []
  // Google runs an Autopilot cluster's nodes, and hides their groups from the project.
  const standard = clusters.filter((cluster) => !cluster.autopilot?.enabled)
  const pools = standard.flatMap((cluster) => (cluster.nodePools ?? []).map((pool) => ({ cluster, pool })))
  const urls = pools.flatMap(({ pool }) => pool.instanceGroupUrls ?? [])

  const groups = await orGap(gaps, 'The node pools’ groups in Compute Engine', readGroups(google, urls, true))
  // A pool's size is in its groups. Reporting the pool without it would look like a resize.
  if (!groups) return { resources, gaps }
  const silent = pools.flatMap(({ pool }) => silentZones(pool, groups))
  for (const { cluster, pool } of pools) {
    if (silentZones(pool, groups).length === 0) resources.push(observePool(google, cluster, pool, groups))
  }
  if (silent.length > 0) gaps.push(noAnswer('Compute Engine', silent))
  return { resources, gaps: [...gaps, ...new Set(groups.gaps)] }
}

export async function readResource(google: Google, ref: ResourceRef): Promise<ObservedResource | null> {
  const cluster = await orNull(getCluster(google, clusterOf(google, ref)))
  if (!cluster) return null
  if (ref.kind === CLUSTER_KIND) return observeCluster(google, cluster)
  const pool = poolIn(cluster, ref.cloudName)
  if (!pool) return null
  const groups = await readGroups(google, pool.instanceGroupUrls ?? [], false)
  const silent = silentZones(pool, groups)
  if (silent.length > 0) throw new CloudError('unreachable', noAnswer('Compute Engine', silent))
  return observePool(google, cluster, pool, groups)
}
