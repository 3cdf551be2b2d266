import { chunked, mapLimited } from '@/lib/core/concurrency'
import type { JsonObject } from '@/lib/core/json'
import { allByPosition, allByToken } from '@/lib/core/paging'
import type { Api } from './client'

export type Instance = {
  InstanceId: string
  ZoneId: string
  VpcAttributes?: { VSwitchId: string }
  PublicIpAddress?: { IpAddress: string[] }
  EipAddress?: { IpAddress: string }
  SecurityGroupIds?: { SecurityGroupId: string[] }
}
export type SecurityGroup = { SecurityGroupId: string; SecurityGroupName: string }

const PAGE_SIZE = 100
const PAGES_AT_ONCE = 3

export function listByToken<Row>(api: Api, region: string, noun: string, filter: JsonObject): Promise<Row[]> {
  type Reply = Record<string, Record<string, Row[]> | undefined> & { NextToken?: string }
  return allByToken(async (NextToken) => {
    const reply = await api.ecs<Reply>(region, `Describe${noun}s`, { MaxResults: PAGE_SIZE, ...filter, NextToken })
    return { rows: reply[`${noun}s`]?.[noun] ?? [], next: reply.NextToken }
  })
}

export const listInstances = (api: Api, region: string, VpcId: string): Promise<Instance[]> =>
  listByToken(api, region, 'Instance', { VpcId })

export const listSecurityGroups = (api: Api, region: string, filter: JsonObject): Promise<SecurityGroup[]> =>
  listByToken(api, region, 'SecurityGroup', filter)

export async function findByIds<Row>(
  api: Api,
  region: string,
  noun: 'Instance' | 'Disk',
  ids: string[],
): Promise<Row[]> {
  const pages = await mapLimited(chunked(ids, PAGE_SIZE), PAGES_AT_ONCE, (some) =>
    listByToken<Row>(api, region, noun, { [`${noun}Ids`]: JSON.stringify(some) }),
  )
  return pages.flat()
}

export async function listKeyPairs(api: Api, region: string): Promise<string[]> {
  type Reply = { KeyPairs?: { KeyPair: { KeyPairName: string }[] }; TotalCount: number }
  return allByPosition<string>(String, async (index) => {
    const reply = await api.ecs<Reply>(region, 'DescribeKeyPairs', { PageNumber: index + 1, PageSize: 50 })
    return { rows: reply.KeyPairs?.KeyPair.map((pair) => pair.KeyPairName), total: reply.TotalCount }
  })
}
