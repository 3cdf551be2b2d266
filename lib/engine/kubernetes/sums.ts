import { capacityOf, minus, noAmounts, sumCapacities, sumUsages, type Usage } from '@/lib/core/capacity'
import { diagnosePending, type PoolTemplate, templatesOfEmpty } from '@/lib/core/scheduling/pending'
import { lastingTaints } from '@/lib/core/scheduling/placement'
import { type ClusterNode, isSchedulable } from '@/lib/kubernetes/node-set'
import type { PodTally } from '@/lib/kubernetes/pod-tally'
import { kindOf } from '@/lib/providers/specs'
import type { ClusterPool, ClusterSums, NodeSums, ResourceSums } from '@/lib/store/inventory/capacity'

/** What the inventory holds of a cluster. */
export interface Roster {
  clusterId: string
  /** Its machines, each with the name of its Node if it has one. */
  members: { id: string; resourceId: string; nodeName: string | undefined }[]
  pools: ClusterPool[]
}

/** What its watches hold. */
export interface Mirror {
  nodes: Map<string, ClusterNode>
  pods: PodTally
  usages: Map<string, Usage>
}

function templatesOf({ pools }: Roster, { nodes, pods }: Mirror, byPool: Map<string, ClusterNode[]>): PoolTemplate[] {
  const poolIds = new Map(pools.flatMap(({ id }) => (byPool.get(id) ?? []).map((node) => [node, id])))
  const present = [...nodes.values()].map((node) => ({
    ...node,
    poolId: poolIds.get(node) ?? null,
    taints: lastingTaints(node.taints),
    room: minus(node.allocatable, pods.loads.get(node.name)?.resident ?? noAmounts()),
    isSchedulable: isSchedulable(node),
  }))
  const empty = pools.flatMap(({ id, pool, kind, spec, cloudId, cloudName }) => {
    if (!pool || byPool.get(id)?.length) return []
    const added = kindOf(kind).pool?.platformLabels?.(spec ?? {}, { cloudId: cloudId ?? '', cloudName })
    return templatesOfEmpty(id, { ...pool, labels: { ...added, ...pool.labels } }, present)
  })
  return [...present, ...empty]
}

/** A pool's sums are over its machines' Nodes. The cluster's are over all Nodes, also those that its provider hides. */
export function sumsOf(roster: Roster, mirror: Mirror): ClusterSums {
  const { nodes, pods, usages } = mirror
  const capacityOn = (node: ClusterNode) =>
    capacityOf(pods.loads.get(node.name)?.requested ?? noAmounts(), node.allocatable)
  const usageOn = (node: ClusterNode): Usage | null => usages.get(node.name) ?? null
  const total = (id: string, summed: ClusterNode[], pendingPods: number | null): ResourceSums => ({
    id,
    capacity: sumCapacities(summed.map(capacityOn)),
    // The metrics API has nothing of a node that is down.
    usage: sumUsages(summed.filter(({ report }) => report.readiness === 'ready').map(usageOn)),
    pendingPods,
  })

  const byPool = new Map(roster.pools.map(({ id }) => [id, [] as ClusterNode[]]))
  const nodeSums = roster.members.map((member): NodeSums => {
    const node = nodes.get(member.nodeName ?? '')
    if (!node) return { id: member.id, capacity: null, usage: null }
    byPool.get(member.resourceId)?.push(node)
    return { id: member.id, capacity: capacityOn(node), usage: usageOn(node) }
  })
  const pending = [...pods.pending.values()]
  return {
    nodes: nodeSums,
    resources: [
      total(roster.clusterId, [...nodes.values()], pending.length),
      ...[...byPool].map(([id, summed]) => total(id, summed, null)),
    ],
    pendingCauses: pending.length > 0 ? diagnosePending(pending, templatesOf(roster, mirror, byPool)) : [],
  }
}
