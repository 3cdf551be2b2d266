import type { ObservedNode } from '@/lib/core/observation'
import type { Api } from '../api/client'
import { regionOf } from '../api/clusters'
import { findInstances, type Instance } from '../api/machines'
import { type Node, readNodes } from '../api/pools'

type NodeHealth = Pick<ObservedNode, 'health' | 'reason'>

function healthOf({ state, nodeStatus, instanceStatus, errorMessage }: Node): NodeHealth {
  const because = (reason: string): string => [reason, errorMessage].filter(Boolean).join(' ')
  if (state === 'failed') return { health: 'unhealthy', reason: because('It failed to join the cluster.') }
  if (state === 'removing') return { health: 'pending', reason: 'It is being removed.' }
  if (/^stop/i.test(instanceStatus ?? '')) return { health: 'stopped', reason: 'Its machine is stopped.' }
  if (nodeStatus === 'Ready') return { health: 'healthy', reason: null }
  if (['initial', 'pending', 'starting'].includes(state ?? ''))
    return { health: 'pending', reason: 'It is joining the cluster.' }
  const isKnownBad = nodeStatus === 'NotReady' || nodeStatus === 'Offline'
  return {
    health: isKnownBad ? 'unhealthy' : 'unknown',
    reason: because(`ACK reports it as ${nodeStatus || 'Unknown'}.`),
  }
}

function observeNode(api: Api, region: string, node: Node, instance: Instance | undefined): ObservedNode {
  const cloudId = node.instanceId || node.nodeName || ''
  const publicIps = [...(instance?.PublicIpAddress?.IpAddress ?? []), instance?.EipAddress?.IpAddress ?? ''].filter(
    Boolean,
  )
  return {
    cloudId,
    name: node.nodeName || cloudId,
    zone: instance?.ZoneId ?? null,
    state: node.state ?? '',
    ...healthOf(node),
    healthSource: 'provider',
    privateIps: (node.ipAddress ?? []).filter((address) => address && !publicIps.includes(address)),
    publicIps,
    machineType: node.instanceType ?? null,
    consoleUrl:
      instance && api.isPublicCloud
        ? `https://ecs.console.aliyun.com/server/${cloudId}/detail?regionId=${region}`
        : undefined,
    facts: {
      instance_role: node.instanceRole,
      instance_name: node.instanceName,
      instance_status: node.instanceStatus,
      instance_charge_type: node.instanceChargeType,
      expired_time: node.instanceChargeType === 'PrePaid' ? node.expiredTime : undefined,
      spot_strategy: node.spotStrategy,
      node_status: node.nodeStatus,
      vswitch_id: instance?.VpcAttributes?.VSwitchId,
      creation_time: node.creationTime,
      attached: node.source === 'ess_attach' || undefined,
    },
  }
}

export interface ClusterNodes {
  /** The id is empty for the nodes of no pool. */
  ofPool(id: string): ObservedNode[]
  mayLackNodes: boolean
}

/** ACK knows neither zones nor public addresses, so ECS is asked. */
export async function observeNodes(api: Api, clusterId: string, poolId?: string): Promise<ClusterNodes> {
  const region = await regionOf(api, clusterId)
  const { rows: nodes, isWhole } = await readNodes(api, clusterId, poolId)
  const ids = nodes.flatMap((node) => (node.instanceId?.startsWith('i-') ? node.instanceId : []))
  const instances = new Map((await findInstances(api, region, ids)).map((row) => [row.InstanceId, row]))
  const byPool = new Map<string, ObservedNode[]>()
  for (const node of nodes) {
    const members = byPool.get(node.nodepoolId ?? '') ?? []
    members.push(observeNode(api, region, node, instances.get(node.instanceId ?? '')))
    byPool.set(node.nodepoolId ?? '', members)
  }
  return { ofPool: (id) => byPool.get(id) ?? [], mayLackNodes: !isWhole }
}
