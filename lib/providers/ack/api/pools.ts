import {
  DescribeClusterNodePoolsRequest,
  type DescribeClusterNodePoolsResponseBodyNodepools,
  DescribeClusterNodesRequest,
  type DescribeClusterNodesResponseBodyNodes,
} from '@alicloud/cs20151215'
import { orNull } from '@/lib/core/cloud-error'
import { allByPosition } from '@/lib/core/paging'
import type { Api } from './client'
import { regionOf } from './clusters'

export type Pool = DescribeClusterNodePoolsResponseBodyNodepools & {
  nodepoolInfo: { nodepoolId: string; name: string }
}
export type Node = DescribeClusterNodesResponseBodyNodes

export async function listPools(api: Api, clusterId: string, nodepoolName?: string): Promise<Pool[]> {
  const request = new DescribeClusterNodePoolsRequest({ nodepoolName })
  const body = await api.ack(await regionOf(api, clusterId), 'DescribeClusterNodePools', (client) =>
    client.describeClusterNodePools(clusterId, request),
  )
  return (body.nodepools ?? []) as Pool[]
}

export async function findPoolNamed(api: Api, clusterId: string, name: string): Promise<Pool | null> {
  return (await orNull(listPools(api, clusterId, name)))?.find((pool) => pool.nodepoolInfo.name === name) ?? null
}

export async function getPool(api: Api, clusterId: string, poolId: string): Promise<Pool> {
  const pool = await api.ack(await regionOf(api, clusterId), 'DescribeClusterNodePoolDetail', (client) =>
    client.describeClusterNodePoolDetail(clusterId, poolId),
  )
  return pool as Pool
}

export async function listNodes(api: Api, clusterId: string, nodepoolId?: string): Promise<Node[]> {
  const region = await regionOf(api, clusterId)
  return allByPosition<Node>(
    (node) => node.instanceId || node.nodeName,
    async (index) => {
      const request = new DescribeClusterNodesRequest({ nodepoolId, pageNumber: String(index + 1), pageSize: '100' })
      const body = await api.ack(region, 'DescribeClusterNodes', (client) =>
        client.describeClusterNodes(clusterId, request),
      )
      return { rows: body.nodes, total: body.page?.totalCount }
    },
  )
}

export function versionOf(pool: Pool): string | undefined {
  return pool.nodeComponents?.find((component) => component.name === 'kubelet')?.version
}

/** The size that the pool is aiming for. */
export function wantedSize({ autoScaling, scalingGroup, status }: Pool): number {
  const present = status?.totalNodes ?? 0
  return autoScaling?.enable ? Math.max(present, autoScaling.minInstances ?? 0) : (scalingGroup?.desiredSize ?? present)
}
