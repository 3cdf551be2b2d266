import type { JsonObject } from '@/lib/core/json'
import { allByPosition } from '@/lib/core/paging'
import type { VpcFacts } from '../specs/address-plan'
import type { Api } from './client'
import { listClusters } from './clusters'

export type Vpc = {
  VpcId: string
  VpcName: string
  CidrBlock: string
  SecondaryCidrBlocks?: { SecondaryCidrBlock: string[] }
  Status: string
}
export type Vswitch = {
  VSwitchId: string
  VSwitchName: string
  VpcId: string
  ZoneId: string
  CidrBlock: string
  AvailableIpAddressCount: number
  Status: string
}
export type Gateway = {
  NatGatewayId: string
  NetworkType: string
  NatGatewayPrivateInfo?: { VswitchId: string }
  SnatTableIds: { SnatTableId: string[] }
  Status: string
}
export type Eip = { AllocationId: string; IpAddress: string; InstanceId?: string; Status: string }
export type SnatEntry = { SnatEntryId: string; SourceVSwitchId?: string; SnatIp: string; Status: string }

type Lister<Row> = (api: Api, region: string, filter?: JsonObject) => Promise<Row[]>

/** Replies wrap their rows twice: `{ Vpcs: { Vpc: [] } }`. */
function lister<Row>(outer: string, inner: string, idKey: keyof Row): Lister<Row> {
  type Reply = Record<string, Record<string, Row[]> | undefined> & { TotalCount: number }
  return (api, region, filter) =>
    allByPosition<Row>(
      (row) => String(row[idKey]),
      async (index) => {
        const reply = await api.vpc<Reply>(region, `Describe${outer}`, {
          ...filter,
          PageNumber: index + 1,
          PageSize: 50,
        })
        return { rows: reply[outer]?.[inner], total: reply.TotalCount }
      },
    )
}

export const listVpcs = lister<Vpc>('Vpcs', 'Vpc', 'VpcId')
export const listVswitches = lister<Vswitch>('VSwitches', 'VSwitch', 'VSwitchId')
export const listGateways = lister<Gateway>('NatGateways', 'NatGateway', 'NatGatewayId')
export const listEips = lister<Eip>('EipAddresses', 'EipAddress', 'AllocationId')
export const listSnatEntries = lister<SnatEntry>('SnatTableEntries', 'SnatTableEntry', 'SnatEntryId')

/** The VPCs of a region, or one of them, each with the ranges that are taken in it. */
export async function describeVpcs(api: Api, region: string, VpcId?: string): Promise<(VpcFacts & { name: string })[]> {
  const [vpcs, vswitches, clusters] = await Promise.all([
    listVpcs(api, region, { VpcId }),
    listVswitches(api, region, { VpcId }),
    listClusters(api),
  ])
  return vpcs.map((vpc) => ({
    id: vpc.VpcId,
    name: vpc.VpcName,
    cidrs: [vpc.CidrBlock, ...(vpc.SecondaryCidrBlocks?.SecondaryCidrBlock ?? [])],
    vswitches: vswitches
      .filter((row) => row.VpcId === vpc.VpcId)
      .map((row) => ({ id: row.VSwitchId, name: row.VSwitchName, cidr: row.CidrBlock, zone: row.ZoneId })),
    clusters: clusters
      .filter((cluster) => cluster.vpcId === vpc.VpcId)
      .map(({ name, containerCidr, serviceCidr }) => ({ name, pods: containerCidr, services: serviceCidr })),
  }))
}
