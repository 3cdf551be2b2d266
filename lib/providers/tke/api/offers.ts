import { newestFirst } from '@/lib/core/versions'
import type { Api } from './client'
import { allPages, type PageRange } from './paging'
import type { Cbs, Cvm, Tke, Vpc } from './types'

/** What the region sells, and what the account has for a machine to use. */

export async function fetchZones(api: Api): Promise<Cvm.ZoneInfo[]> {
  return (await api.cvm('DescribeZones', null)).ZoneSet ?? []
}

export type TypeOffer = Cvm.InstanceTypeQuotaItem & { InstanceType: string }

export const isOnSale = (offer: TypeOffer): boolean => offer.Status === 'SELL'
export const priceOf = ({ Price }: TypeOffer): number => Price?.UnitPriceDiscount ?? Price?.DiscountPrice ?? Infinity

/** A filter takes at most five values. With no zones, the whole region. */
export async function fetchTypes(api: Api, zones: string[], chargeType = 'POSTPAID_BY_HOUR'): Promise<TypeOffer[]> {
  const Filters = [{ Name: 'instance-charge-type', Values: [chargeType] }]
  if (zones.length > 0 && zones.length <= 5) Filters.push({ Name: 'zone', Values: zones })
  const offers = (await api.cvm('DescribeZoneInstanceConfigInfos', { Filters })).InstanceTypeQuotaSet ?? []
  return offers.filter((offer) => zones.length === 0 || zones.includes(offer.Zone ?? '')) as TypeOffer[]
}

export async function fetchDiskOffers(api: Api, zones: string[], chargeType?: string): Promise<Cbs.DiskConfig[]> {
  const { DiskConfigSet } = await api.cbs('DescribeDiskConfigQuota', {
    InquiryType: 'INQUIRY_CVM_CONFIG',
    Zones: zones.length > 0 ? zones : undefined,
    DiskChargeType: chargeType === 'PREPAID' ? 'PREPAID' : 'POSTPAID_BY_HOUR',
  })
  return (DiskConfigSet ?? []).filter((offer) => offer.Available)
}

/** The VPC service takes its offsets as strings. */
const asText = (page: PageRange): { Offset: string; Limit: string } => ({
  Offset: String(page.Offset),
  Limit: String(page.Limit),
})

export function fetchVpcs(api: Api): Promise<Vpc.Vpc[]> {
  return allPages<Vpc.Vpc>(
    (vpc) => vpc.VpcId,
    (page) => api.vpc('DescribeVpcs', asText(page)).then((reply) => ({ total: reply.TotalCount, rows: reply.VpcSet })),
  )
}

export function fetchSubnets(api: Api): Promise<Vpc.Subnet[]> {
  return allPages<Vpc.Subnet>(
    (subnet) => subnet.SubnetId,
    (page) =>
      api.vpc('DescribeSubnets', asText(page)).then((reply) => ({ total: reply.TotalCount, rows: reply.SubnetSet })),
  )
}

export function zonesOf(subnets: Vpc.Subnet[], ids: readonly unknown[]): string[] {
  return [...new Set(ids.flatMap((id) => subnets.find((subnet) => subnet.SubnetId === id)?.Zone ?? []))]
}

export function fetchSecurityGroups(api: Api): Promise<Vpc.SecurityGroup[]> {
  return allPages<Vpc.SecurityGroup>(
    (group) => group.SecurityGroupId,
    async (page) => {
      const reply = await api.vpc('DescribeSecurityGroups', asText(page))
      return { total: reply.TotalCount, rows: reply.SecurityGroupSet }
    },
  )
}

export function fetchKeys(api: Api): Promise<Cvm.KeyPair[]> {
  return allPages<Cvm.KeyPair>(
    (key) => key.KeyId,
    (page) => api.cvm('DescribeKeyPairs', page).then((reply) => ({ total: reply.TotalCount, rows: reply.KeyPairSet })),
  )
}

export async function fetchImages(api: Api): Promise<Tke.OSImage[]> {
  return (await api.tke('DescribeOSImages', {})).OSImageSeriesSet ?? []
}

/** Newest first. */
export async function fetchVersions(api: Api): Promise<string[]> {
  const { VersionInstanceSet } = await api.tke('DescribeVersions', null)
  return (VersionInstanceSet ?? []).flatMap(({ Version }) => Version ?? []).sort(newestFirst)
}

export async function fetchLevels(api: Api): Promise<Tke.ClusterLevelAttribute[]> {
  return ((await api.tke('DescribeClusterLevelAttribute', {})).Items ?? []).filter((level) => level.Enable)
}
