import type { Resource } from '@/db/schema'
import type { PlanFacts, Workloads } from '@/lib/core/assess/facts'
import { isCloudError } from '@/lib/core/cloud-error'
import { joinOf } from '@/lib/core/join/join'
import type { PickNodes } from '@/lib/core/kind-driver'
import { bestVerdict } from '@/lib/core/kubernetes'
import { isSick, pickSurplus } from '@/lib/core/pick-nodes'
import { findCluster, kubernetesOf, renewAccess } from '@/lib/engine/kubernetes/access'
import { findSpentBudgets } from '@/lib/kubernetes/budgets'
import type { Kubernetes } from '@/lib/kubernetes/client'
import {
  type ClusterNode,
  finderOf,
  listClusterNodes,
  type NodeFinder,
  type NodeIdentity,
  namedReport,
} from '@/lib/kubernetes/node-set'
import { FROM_CACHE, listMovablePods } from '@/lib/kubernetes/pods'
import { kindOf } from '@/lib/providers/specs'
import { clusterIdOf } from '@/lib/store/inventory/kubernetes'

type Obstacle = { obstacle: string }
export type ReachedCluster = { clusterId: string; api: Kubernetes; nodes: Map<string, ClusterNode>; find: NodeFinder }

const NO_CLUSTER: Obstacle = { obstacle: 'Its cluster is not in the inventory.' }

/** What a plan may ask of its resource's cluster. The cluster is reached once, and only when it is first needed. */
export interface ClusterSurvey {
  /** `null` for machines that are in no cluster. */
  reach(): Promise<ReachedCluster | Obstacle | null>
  workloadsOn(machines: NodeIdentity[]): Promise<PlanFacts['kubernetes']>
  pickNodes: PickNodes
}

export function orObstacle<Answer>(asking: Promise<Answer>): Promise<Answer | Obstacle> {
  return asking.catch((error: unknown) => {
    if (isCloudError(error)) return { obstacle: error.message }
    throw error
  })
}

async function reachCluster(clusterId: string): Promise<ReachedCluster | Obstacle> {
  const cluster = await findCluster(clusterId)
  if (!cluster) return NO_CLUSTER
  renewAccess(cluster)
  const api = await kubernetesOf(cluster)
  const nodes = await listClusterNodes(api)
  return { clusterId, api, nodes, find: finderOf(nodes) }
}

async function readWorkloads({ clusterId, api, find }: ReachedCluster, machines: NodeIdentity[]): Promise<Workloads> {
  const joined = machines.flatMap((machine) => {
    const { name, cordoned = false } = namedReport(find(machine)) ?? {}
    return name ? [{ id: machine.cloudId, name, cordoned }] : []
  })
  const ids = new Map(joined.map(({ name, id }) => [name, id]))
  const [pods, budgets] = await Promise.all([
    listMovablePods(api, [...ids.keys()], FROM_CACHE),
    orObstacle(findSpentBudgets(api)),
  ])
  return {
    clusterId,
    nodes: Object.fromEntries(joined.map(({ id, ...node }) => [id, node])),
    pods: pods
      .filter(({ stopsAt }) => !stopsAt)
      .map((pod) => ({
        name: pod.fullName,
        nodeId: ids.get(pod.node) ?? '',
        hasController: pod.hasController,
        hasEmptyDir: pod.hasEmptyDir,
        demand: pod.demand,
        spentBudgets: 'obstacle' in budgets ? [] : budgets(pod),
      })),
    budgetsUnread: 'obstacle' in budgets ? budgets.obstacle : undefined,
  }
}

export function openSurvey(row: Resource): ClusterSurvey {
  const kind = kindOf(row.kind)
  return surveyOf(clusterIdOf(row), Boolean(kind.clusterPath ?? joinOf(kind, row.observed)))
}

/** `areNodes`: the machines are in some cluster, even if the inventory does not have it. */
export function surveyOf(clusterId: string | null, areNodes: boolean): ClusterSurvey {
  let reaching: Promise<ReachedCluster | Obstacle> | undefined

  async function reach(): Promise<ReachedCluster | Obstacle | null> {
    if (clusterId === null) return areNodes ? NO_CLUSTER : null
    reaching ??= orObstacle(reachCluster(clusterId))
    return reaching
  }

  async function workloadsOn(machines: NodeIdentity[]): Promise<PlanFacts['kubernetes']> {
    const reached = await reach()
    return reached && 'api' in reached ? orObstacle(readWorkloads(reached, machines)) : reached
  }

  const pickNodes: PickNodes = async ({ among, count, providerDrains }) => {
    const [reached, workloads] = [await reach(), await workloadsOn(among)]
    const pods = workloads && 'pods' in workloads ? workloads.pods : undefined
    // Without Kubernetes, all that we know better than the provider is which nodes are sick.
    if (!pods && (providerDrains || !among.some(isSick))) return undefined
    const podCounts = new Map<string, number>()
    for (const { nodeId } of pods ?? []) podCounts.set(nodeId, (podCounts.get(nodeId) ?? 0) + 1)
    const candidates = among.map((node) => {
      const { health } = bestVerdict(
        node,
        reached && 'find' in reached ? (namedReport(reached.find(node)) ?? null) : null,
      )
      return { node, name: node.name, zone: node.zone, health, pods: podCounts.get(node.cloudId) ?? 0 }
    })
    return pickSurplus(candidates, count).map(({ node }) => node)
  }

  return { reach, workloadsOn, pickNodes }
}
