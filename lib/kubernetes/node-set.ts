import type { Amounts } from '@/lib/core/capacity'
import { intern } from '@/lib/core/intern'
import type { NodeReport } from '@/lib/core/kubernetes'
import type { Taint } from '@/lib/core/pool'
import type { Kubernetes } from './client'
import { type Collection, listInto, type Source } from './follow'
import { type NodeObject, reportOf } from './nodes'
import { cpuIn, furtherResources, gpusIn, memoryIn, parseQuantity } from './requests'

export const NODES: Source = { noun: 'nodes', path: '/api/v1/nodes' }

/** What we keep of a Node. Nothing in it ticks. */
export interface ClusterNode {
  name: string
  /** The end of its `providerID`. */
  machineId: string | undefined
  uid: string
  /** The one in its machine's firmware. */
  machineUuid: string | undefined
  bootId: string | undefined
  /** Shared with the Nodes that report the same. */
  report: Omit<NodeReport, 'name'>
  labels: Record<string, string>
  taints: Taint[]
  allocatable: Amounts
  resourceNames: string[]
}

export interface NodeIdentity {
  cloudId: string
  name: string
  kubernetesName?: string | null
}

/** Reduces each Node, and keeps it under its name. */
export function reducedNodes<Kept>(
  reduce: (node: NodeObject) => Kept,
): Collection<NodeObject> & { all: Map<string, Kept> } {
  const all = new Map<string, Kept>()
  return {
    all,
    put(node) {
      const [before, kept] = [all.get(node.metadata.name), reduce(node)]
      all.set(node.metadata.name, kept)
      return before === undefined || JSON.stringify(before) !== JSON.stringify(kept)
    },
    remove: ({ metadata }) => all.delete(metadata.name),
  }
}

export const machineIdIn = (providerId?: string): string | undefined => providerId?.split(/[/.]/).at(-1)

export const machineUuidOf = ({ status }: NodeObject): string | undefined =>
  status?.nodeInfo?.systemUUID?.toLowerCase() || undefined

export const taintsOf = ({ spec }: NodeObject): Taint[] =>
  (spec?.taints ?? []).map(({ key, value = '', effect }) => ({ key, value, effect }))

/** The Nodes of a pool are alike but for their names, so they share the rest. */
export function clusterNodeOf(node: NodeObject): ClusterNode {
  const offered = node.status?.allocatable
  const pods = parseQuantity(offered?.pods)
  const { name, uid, labels = {} } = node.metadata
  const { name: _name, ...report } = reportOf(node)
  const machineId = machineIdIn(node.spec?.providerID)
  return {
    name,
    machineId: machineId === name ? name : machineId,
    uid,
    machineUuid: machineUuidOf(node),
    bootId: node.status?.nodeInfo?.bootID || undefined,
    report: intern(report),
    labels: Object.fromEntries(
      Object.entries(labels).map(([key, value]) => [key, value === name ? name : intern(value)]),
    ),
    taints: intern(taintsOf(node)),
    allocatable: intern({ cpu: cpuIn(offered), memory: memoryIn(offered), pods, gpus: gpusIn(offered) }),
    resourceNames: intern(furtherResources([offered])),
  }
}

export const namedReport = (node: ClusterNode | undefined): NodeReport | undefined =>
  node && { ...node.report, name: node.name }

export const isSchedulable = ({ report }: ClusterNode): boolean => report.readiness === 'ready' && !report.cordoned

/** A machine's Node, if it has one. */
export type NodeFinder = (machine: NodeIdentity) => ClusterNode | undefined

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/

const uuidsOf = ({ uid, machineUuid }: ClusterNode): (string | undefined)[] => [uid, machineUuid]

/**
 * Joins by the machine's id at the end of `providerID`, or by name. Never by address, as addresses are reused. A machine
 * whose id is a UUID is joined by that alone, since people name such machines, and two may both be web-1.
 */
export function finderOf(nodes: Map<string, ClusterNode>): NodeFinder {
  const byId = new Map([...nodes.values()].map((node) => [node.machineId, node]))
  let byUuid: Map<string | undefined, ClusterNode> | undefined
  return ({ cloudId, name, kubernetesName }) => {
    const namesake = nodes.get((kubernetesName ?? name).toLowerCase())
    if (!UUID.test(cloudId)) return byId.get(cloudId) ?? namesake
    if (namesake && uuidsOf(namesake).includes(cloudId)) return namesake
    byUuid ??= new Map([...nodes.values()].flatMap((node) => uuidsOf(node).map((uuid) => [uuid, node])))
    return byUuid.get(cloudId)
  }
}

/** By name. */
export async function listClusterNodes(api: Kubernetes): Promise<Map<string, ClusterNode>> {
  const nodes = reducedNodes(clusterNodeOf)
  await listInto(api, NODES, nodes)
  return nodes.all
}

export const listNodeObjects = async (api: Kubernetes): Promise<NodeFinder> => finderOf(await listClusterNodes(api))
