import { CloudError, orNull } from '@/lib/core/cloud-error'
import type { JsonObject } from '@/lib/core/json'
import { readByIds } from '@/lib/outbound/share'
import type { Api } from './client'
import { allPages, PAGE_SIZE } from './paging'
import type { Tke } from './types'

export type Cluster = Tke.Cluster & { ClusterId: string }

export async function fetchClusters(api: Api, ClusterIds?: string[]): Promise<Cluster[]> {
  const clusters = await allPages<Tke.Cluster>(
    (cluster) => cluster.ClusterId,
    async (page) => {
      const reply = await api.tke('DescribeClusters', { ...page, ClusterIds })
      return { total: reply.TotalCount, rows: reply.Clusters }
    },
  )
  return clusters as Cluster[]
}

const readClusters = readByIds(fetchClusters, (cluster) => cluster.ClusterId, PAGE_SIZE)

export async function fetchCluster(api: Api, id: string): Promise<Cluster | undefined> {
  return (await orNull(readClusters(api, [id])))?.[0]
}

export async function requireCluster(api: Api, id: string): Promise<Cluster> {
  const cluster = await fetchCluster(api, id)
  if (!cluster) throw new CloudError('not-found', `The cluster ${id} no longer exists.`, { path: 'cluster_id' })
  return cluster
}

export const vpcOf = (cluster: Cluster): string => cluster.ClusterNetworkSettings?.VpcId ?? ''

/** `Property` is JSON inside a string. */
export const propertiesOf = (cluster: Cluster): JsonObject => JSON.parse(cluster.Property || '{}')

export const isNamedByHost = (cluster: Cluster): boolean => propertiesOf(cluster).NodeNameType === 'hostname'
export const hasCustomPodRanges = (cluster: Cluster): boolean => propertiesOf(cluster).EnableCustomizedPodCIDR === true
