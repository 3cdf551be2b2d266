import {
  type DescribeClusterDetailResponseBody,
  DescribeClusterResourcesRequest,
  type DescribeClusterResourcesResponseBody,
  DescribeClustersV1Request,
  type DescribeClustersV1ResponseBodyClusters,
} from '@alicloud/cs20151215'
import { orNull } from '@/lib/core/cloud-error'
import { allByPosition } from '@/lib/core/paging'
import type { Api } from './client'

type Named = { clusterId: string; name: string; regionId: string }
export type ListedCluster = DescribeClustersV1ResponseBodyClusters & Named
export type Cluster = DescribeClusterDetailResponseBody & Named

/** The tags by which Nodeyard knows its own work again. */
export const TAGS = {
  /** The operation that made it, which tells our resource from a stranger's after a lost reply. */
  operation: 'nodeyard:operation',
  /** The name that users know a cluster by. */
  name: 'nodeyard:name',
  /** `vpc` or `vswitches`: how much of a cluster's network was made with it. */
  network: 'nodeyard:network',
}

export function tagOf(tags: { key?: string; value?: string }[] | undefined, key: string): string | undefined {
  return tags?.find((tag) => tag.key === key)?.value
}

/** In every region. The `name` filter matches parts of names too. */
export async function listClusters(
  api: Api,
  filter: { name?: string; clusterId?: string } = {},
): Promise<ListedCluster[]> {
  const clusters = await allByPosition<ListedCluster>(
    (cluster) => cluster.clusterId,
    async (index) => {
      const request = new DescribeClustersV1Request({ ...filter, pageNumber: index + 1, pageSize: 50 })
      const body = await api.ack(api.home, 'DescribeClustersV1', (client) => client.describeClustersV1(request))
      return { rows: body.clusters as ListedCluster[] | undefined, total: body.pageInfo?.totalCount }
    },
  )
  for (const { clusterId, regionId } of clusters) void api.remember(`region ${clusterId}`, async () => regionId)
  return clusters.filter((cluster) => cluster.state !== 'deleted')
}

/** Registered and serverless clusters have no machines of Alibaba's to show. */
export function hasMachines({ clusterType, profile }: ListedCluster): boolean {
  return (
    ['ManagedKubernetes', 'Kubernetes'].includes(clusterType ?? '') && !['Serverless', 'Acs'].includes(profile ?? '')
  )
}

function describeCluster(api: Api, region: string, id: string): Promise<Cluster> {
  return api.ack(region, 'DescribeClusterDetail', (client) => client.describeClusterDetail(id)) as Promise<Cluster>
}

/** Throws `not-found` for a cluster that is gone. */
export function regionOf(api: Api, clusterId: string): Promise<string> {
  return api.remember(`region ${clusterId}`, async () => {
    const [listed] = await listClusters(api, { clusterId })
    // A listing also leaves out what the key may not see, so only the detail can say that it is gone.
    return (listed ?? (await describeCluster(api, api.home, clusterId))).regionId
  })
}

export async function getCluster(api: Api, id: string): Promise<Cluster> {
  return describeCluster(api, await regionOf(api, id), id)
}

export async function findCluster(api: Api, id: string): Promise<Cluster | null> {
  const cluster = await orNull(getCluster(api, id))
  return cluster?.state === 'deleted' ? null : cluster
}

export async function findClusterNamed(api: Api, name: string): Promise<ListedCluster | undefined> {
  return (await listClusters(api, { name })).find((cluster) => cluster.name === name)
}

export function listClusterResources(api: Api, cluster: Cluster): Promise<DescribeClusterResourcesResponseBody[]> {
  const request = new DescribeClusterResourcesRequest({ withAddonResources: true })
  return api.ack(cluster.regionId, 'DescribeClusterResources', (client) =>
    client.describeClusterResources(cluster.clusterId, request),
  )
}

export function endpointsOf({ masterUrl }: ListedCluster | Cluster): { internet: string; intranet: string } {
  const urls = JSON.parse(masterUrl || '{}') as Record<string, string | undefined>
  return { internet: urls.api_server_endpoint ?? '', intranet: urls.intranet_api_server_endpoint ?? '' }
}
