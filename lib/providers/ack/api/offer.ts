import {
  DescribeKubernetesVersionMetadataRequest,
  type DescribeKubernetesVersionMetadataResponseBody,
} from '@alicloud/cs20151215'
import type { JsonObject } from '@/lib/core/json'
import { newestFirst } from '@/lib/core/versions'
import type { Api } from './client'
import { listByToken } from './machines'

export type InstanceType = {
  InstanceTypeId: string
  InstanceFamilyLevel?: string
  CpuArchitecture: string
  CpuCoreCount: number
  MemorySize: number
  GPUAmount?: number
}
export type Release = DescribeKubernetesVersionMetadataResponseBody & { version: string }

export function listRegions(api: Api): Promise<{ RegionId: string; LocalName: string }[]> {
  type Reply = { Regions: { Region: { RegionId: string; LocalName: string }[] } }
  const query = { RegionId: undefined, AcceptLanguage: 'en-US' }
  return api.remember('regions', async () => (await api.ecs<Reply>(api.home, 'DescribeRegions', query)).Regions.Region)
}

export async function listZones(api: Api, region: string): Promise<{ ZoneId: string; LocalName: string }[]> {
  type Reply = { Zones: { Zone: { ZoneId: string; LocalName: string }[] } }
  return (await api.ecs<Reply>(region, 'DescribeZones', { AcceptLanguage: 'en-US', Verbose: false })).Zones.Zone
}

/** Every type that Alibaba describes, sold or not. It is a long list that seldom grows, so it is read once a day. */
export function describeTypes(api: Api): Promise<Map<string, InstanceType>> {
  return api.remember(`types ${new Date().toDateString()}`, async () => {
    const types = await listByToken<InstanceType>(api, api.home, 'InstanceType', {
      RegionId: undefined,
      MaxResults: 1600,
    })
    return new Map(types.map((type) => [type.InstanceTypeId, type]))
  })
}

type Stock = { Value: string; Status: string }
type StockReply = {
  AvailableZones?: {
    AvailableZone: {
      ZoneId: string
      AvailableResources?: { AvailableResource: { SupportedResources: { SupportedResource: Stock[] } }[] }
    }[]
  }
}

/** What is on sale now, each with the zones that sell it. With `zones`, only those count. */
export async function onSale(
  api: Api,
  region: string,
  query: JsonObject & { DestinationResource: 'InstanceType' | 'SystemDisk' | 'DataDisk' },
  zones?: readonly string[],
): Promise<Map<string, string[]>> {
  const reply = await api.ecs<StockReply>(region, 'DescribeAvailableResource', query)
  const selling = new Map<string, string[]>()
  for (const { ZoneId: zone, AvailableResources } of reply.AvailableZones?.AvailableZone ?? []) {
    if (zones && !zones.includes(zone)) continue
    const stock = AvailableResources?.AvailableResource.flatMap((item) => item.SupportedResources.SupportedResource)
    for (const { Value, Status } of stock ?? []) {
      if (Status === 'Available') selling.set(Value, [...(selling.get(Value) ?? []), zone])
    }
  }
  return selling
}

/** The disk categories that every one of these types takes, in these zones. */
export async function diskCategories(
  api: Api,
  region: string,
  DestinationResource: 'SystemDisk' | 'DataDisk',
  types: readonly string[],
  zones?: readonly string[],
): Promise<string[]> {
  const each = await Promise.all(
    types.map((InstanceType) => onSale(api, region, { DestinationResource, InstanceType }, zones)),
  )
  return [...(each[0]?.keys() ?? [])].filter((category) => each.every((selling) => selling.has(category)))
}

async function describeReleases(api: Api, region: string, filter: object): Promise<Release[]> {
  const request = new DescribeKubernetesVersionMetadataRequest({
    region,
    clusterType: 'ManagedKubernetes',
    profile: 'Default',
    ...filter,
  })
  const releases = await api.ack(region, 'DescribeKubernetesVersionMetadata', (client) =>
    client.describeKubernetesVersionMetadata(request),
  )
  return (releases as Release[]).sort((a, b) => newestFirst(a.version, b.version))
}

export async function creatableReleases(api: Api, region: string): Promise<Release[]> {
  return (await describeReleases(api, region, { mode: 'creatable' })).filter((release) => release.creatable !== false)
}

/** The release that a cluster runs, with its images and the versions that it can go to. */
export async function releaseOf(
  api: Api,
  cluster: { regionId: string; clusterType?: string; currentVersion?: string },
): Promise<Release | undefined> {
  const { regionId, clusterType, currentVersion: kubernetesVersion } = cluster
  return (await describeReleases(api, regionId, { clusterType, kubernetesVersion, queryUpgradableVersion: true }))[0]
}
