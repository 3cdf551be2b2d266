import pMap from 'p-map'
import * as z from 'zod'
import { chunked } from '@/lib/core/batches'
import type { JsonObject } from '@/lib/core/json'
import { allByPosition, allByToken } from '@/lib/core/paging'
import { readByIds } from '@/lib/outbound/share'
import type { Api } from './client'
import { id, optionalText, rpcList } from './replies'

const instance = z.object({
  InstanceId: id,
  InstanceName: optionalText,
  InstanceType: optionalText,
  Status: optionalText,
  ZoneId: z.string(),
  VpcAttributes: z.object({ VpcId: optionalText, VSwitchId: optionalText }).optional(),
  PublicIpAddress: z.object({ IpAddress: z.array(z.string()).optional() }).optional(),
  EipAddress: z.object({ IpAddress: optionalText }).optional(),
  SecurityGroupIds: z.object({ SecurityGroupId: z.array(z.string()).default([]) }).optional(),
})
export type Instance = z.infer<typeof instance>

const PAGE_SIZE = 100
const PAGES_AT_ONCE = 3

export type Lister<Row> = (api: Api, region: string, filter?: JsonObject) => Promise<Row[]>

export function ecsLister<Row>(noun: string, row: z.ZodType<Row>): Lister<Row> {
  const reply = rpcList(`${noun}s`, noun, row, { NextToken: optionalText })
  return (api, region, filter) =>
    allByToken((NextToken) =>
      api.ecs(region, `Describe${noun}s`, { MaxResults: PAGE_SIZE, ...filter, NextToken }, reply),
    )
}

export const listInstances = ecsLister('Instance', instance)
const listDisks = ecsLister('Disk', z.object({ DiskId: id }))
export const listSecurityGroups = ecsLister(
  'SecurityGroup',
  z.object({ SecurityGroupId: id, SecurityGroupName: optionalText }),
)

/** Callers with few ids share a call. */
function finder<Key extends string, Row extends Record<Key, string>>(
  list: Lister<Row>,
  idKey: Key,
): (api: Api, region: string, ids: string[]) => Promise<Row[]> {
  const readPage = readByIds(
    (api: Api, ids, region) => list(api, region, { [`${idKey}s`]: JSON.stringify(ids) }),
    (row) => row[idKey],
    PAGE_SIZE,
  )
  return async (api, region, ids) => {
    const pages = await pMap(chunked(ids, PAGE_SIZE), (chunk) => readPage(api, chunk, region), {
      concurrency: PAGES_AT_ONCE,
    })
    return pages.flat()
  }
}

export const findInstances = finder(listInstances, 'InstanceId')
export const findDisks = finder(listDisks, 'DiskId')

export async function dataDisksOf(api: Api, region: string, InstanceId: string): Promise<string[]> {
  return (await listDisks(api, region, { InstanceId, DiskType: 'data' })).map(({ DiskId }) => DiskId)
}

const keyPairName = z.object({ KeyPairName: id }).transform((pair) => pair.KeyPairName)
const keyPairsReply = rpcList('KeyPairs', 'KeyPair', keyPairName, { TotalCount: z.number() })

export function listKeyPairs(api: Api, region: string): Promise<string[]> {
  return allByPosition<string>(String, (index) =>
    api.ecs(region, 'DescribeKeyPairs', { PageNumber: index + 1, PageSize: 50 }, keyPairsReply),
  )
}
