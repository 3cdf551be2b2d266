import type { ObservedNode, ObservedResource } from '@/lib/core/observation'
import { poolPath } from '../api/container'
import type { Cluster, Google, NodePool } from '../api/google'
import { CLUSTER_KIND, type ClusterAddress, clusterPath, POOL_KIND } from '../specs/names'
import { readClusterSpec } from '../wire/cluster'
import { readPoolSpec } from '../wire/pool'
import type { Group, Groups } from './groups'
import { readyCondition, type Status, statusOf } from './status'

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
      conditions: [readyCondition(status)],
    },
  }
}

/** A blue-green upgrade lists two sets of groups, of which one is the pool's size. */
function sizingGroups(pool: NodePool, groups: Groups): Group[] {
  const { phase, blueInstanceGroupUrls: blue, greenInstanceGroupUrls: green } = pool.updateInfo?.blueGreenInfo ?? {}
  const spare = (phase === 'DELETING_BLUE_POOL' ? blue : green) ?? []
  return (pool.instanceGroupUrls ?? []).flatMap((url) => (spare.includes(url) ? [] : (groups.byUrl.get(url) ?? [])))
}

/** A pool whose zones differ has no one count. An average would hide that, and make a real resize look like none. */
function countPerZone(sizes: number[]): number | undefined {
  return sizes.every((size) => size === sizes[0]) ? sizes[0] : undefined
}

/** GKE calls a pool running while a group fails to grow, and broken while most of it works. */
function poolStatus(pool: NodePool, nodes: ObservedNode[]): Status {
  const status = statusOf(pool)
  const stuck = nodes.find((node) => node.health === 'unhealthy' && node.machineType === null)
  if (status.phase === 'ready' && stuck) {
    return { ...status, phase: 'degraded', reason: `A node in ${stuck.zone} is missing. ${stuck.reason}` }
  }
  const isInUse = nodes.some((node) => node.health === 'healthy')
  return status.phase === 'failed' && isInUse ? { ...status, phase: 'degraded' } : status
}

export function observePool(google: Google, cluster: Cluster, pool: NodePool, groups: Groups): ObservedResource {
  const address = addressOf(google, cluster)
  const [scope, name] = [clusterPath(address), pool.name ?? '']
  const urls = pool.instanceGroupUrls ?? []
  const own = urls.flatMap((url) => groups.byUrl.get(url) ?? [])
  const nodes = own.some((group) => group.nodes === null) ? null : own.flatMap((group) => group.nodes ?? [])
  const status = poolStatus(pool, nodes ?? [])
  // The groups of a new pool appear one by one.
  const sizes =
    status.phase === 'creating'
      ? (pool.locations ?? []).map(() => pool.initialNodeCount ?? 0)
      : sizingGroups(pool, groups).map((group) => group.targetSize)
  return {
    kind: POOL_KIND,
    scope,
    cloudName: name,
    cloudId: poolPath(scope, name),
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
      conditions: [readyCondition(status)],
    },
  }
}
