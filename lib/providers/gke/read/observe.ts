import type { ObservedNode, ObservedResource } from '@/lib/core/observation'
import { lastSegment } from '../api/compute'
import { poolPath } from '../api/container'
import type { Cluster, Google, NodePool } from '../api/google'
import { CLUSTER_KIND, type ClusterAddress, clusterPath, POOL_KIND } from '../specs/names'
import { readClusterSpec } from '../wire/cluster'
import { readPoolSpec } from '../wire/pool'
import type { Groups } from './groups'
import { countPerZone, zoneSizes } from './size'
import { type Status, statusOf } from './status'

export function addressOf(google: Google, cluster: Cluster): ClusterAddress {
  return { project: google.project, location: cluster.location ?? '', cluster: cluster.name ?? '' }
}

function consoleUrl(google: Google, page: string): string | undefined {
  return google.isPublicCloud
    ? `https://console.cloud.google.com/kubernetes/${page}?project=${google.project}`
    : undefined
}

export function observeCluster(google: Google, cluster: Cluster): ObservedResource {
  const address = addressOf(google, cluster)
  const cloudId = clusterPath(address)
  const status = statusOf(cluster)
  return {
    kind: CLUSTER_KIND,
    scope: address.location,
    cloudName: address.cluster,
    cloudId,
    incarnation: cluster.id || undefined,
    clusterId: null,
    location: address.location,
    ...status,
    spec: readClusterSpec(cluster, google.project),
    wantedNodes: 0,
    nodes: [],
    version: cluster.currentMasterVersion ?? undefined,
    consoleUrl: consoleUrl(google, `clusters/details/${address.location}/${address.cluster}`),
    outputs: {
      id: cloudId,
      endpoint: cluster.endpoint || undefined,
      masterVersion: cluster.currentMasterVersion,
      enableAutopilot: cluster.autopilot?.enabled || undefined,
    },
  }
}

/** GKE calls a pool running while a group fails to grow, and broken while most of it works. */
function poolStatus(pool: NodePool, groups: Groups, nodes: ObservedNode[]): Status {
  const status = statusOf(pool)
  const missing = pool.instanceGroupUrls?.find((url) => !groups.byUrl.has(url))
  if (status.phase === 'ready' && missing) {
    return { ...status, phase: 'degraded', reason: `Compute Engine has no instance group ${lastSegment(missing)}.` }
  }
  const stuck = nodes.find((node) => node.health === 'unhealthy' && node.machineType === null)
  if (status.phase === 'ready' && stuck) {
    return { ...status, phase: 'degraded', reason: `A node in ${stuck.zone} is missing. ${stuck.reason}` }
  }
  const isInUse = nodes.some((node) => node.health === 'healthy')
  return status.phase === 'failed' && isInUse ? { ...status, phase: 'degraded' } : status
}

/** A pool has neither an id nor a creation time, but its groups have random names. Blue-green upgrades renew them all. */
function incarnationOf({ instanceGroupUrls, upgradeSettings }: NodePool): string | undefined {
  if (upgradeSettings?.strategy === 'BLUE_GREEN') return undefined
  return instanceGroupUrls?.map(lastSegment).sort().join(' ') || undefined
}

export function observePool(google: Google, cluster: Cluster, pool: NodePool, groups: Groups): ObservedResource {
  const address = addressOf(google, cluster)
  const [scope, name] = [clusterPath(address), pool.name ?? '']
  const urls = pool.instanceGroupUrls ?? []
  const own = urls.flatMap((url) => groups.byUrl.get(url) ?? [])
  const nodes = own.some((group) => group.nodes === null) ? null : own.flatMap((group) => group.nodes ?? [])
  const status = poolStatus(pool, groups, nodes ?? [])
  const sizes = zoneSizes(pool, groups)
  return {
    kind: POOL_KIND,
    scope,
    cloudName: name,
    cloudId: poolPath(scope, name),
    incarnation: incarnationOf(pool),
    clusterId: scope,
    location: address.location,
    ...status,
    spec: { ...address, ...readPoolSpec(pool, cluster), nodeCount: countPerZone(sizes) },
    wantedNodes: sizes.reduce((sum, size) => sum + size, 0),
    nodes,
    version: pool.version ?? undefined,
    consoleUrl: consoleUrl(google, `nodepool/${address.location}/${address.cluster}/${name}`),
    outputs: {
      id: [address.project, address.location, address.cluster, name].join('/'),
      instanceGroupUrls: urls,
      managedInstanceGroupUrls: own.map((group) => group.instanceGroup),
    },
  }
}
