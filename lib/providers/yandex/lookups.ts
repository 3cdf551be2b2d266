import type { ReservedInstancePool } from '@yandex-cloud/nodejs-sdk/compute-v1/reserved_instance_pool'
import { type Cluster, ReleaseChannel } from '@yandex-cloud/nodejs-sdk/k8s-v1/cluster'
import type { Subnet } from '@yandex-cloud/nodejs-sdk/vpc-v1/subnet'
import { minorOf } from '@/lib/core/versions'
import type { Api } from './api'
import type { TakenRange } from './specs/cluster-ranges'
import { GIB, numberOf } from './wire/values'

export const MOST_VERSION_LAG = 2

/** Newest first. */
export async function channelVersions(api: Api, channel: string | number = 'REGULAR'): Promise<string[]> {
  const { availableVersions } = await api.read('Version', 'list', {})
  const wanted = typeof channel === 'number' ? channel : numberOf(ReleaseChannel, channel)
  const versions = availableVersions.find(({ releaseChannel }) => releaseChannel === wanted)?.versions ?? []
  return versions.toSorted((a, b) => minorOf(b) - minorOf(a))
}

export async function nodeVersions(api: Api, { releaseChannel, master }: Cluster): Promise<string[]> {
  const newest = minorOf(master?.versionInfo?.currentVersion ?? '')
  const versions = await channelVersions(api, releaseChannel)
  return versions.filter((version) => minorOf(version) <= newest && minorOf(version) >= newest - MOST_VERSION_LAG)
}

/** What a new cluster in the network must keep clear of. */
export function takenRanges(networkId: string, subnets: Subnet[], clusters: Cluster[]): TakenRange[] {
  const routed = clusters.filter((cluster) => cluster.networkId === networkId && !cluster.cilium)
  return [
    ...subnets.flatMap(({ name, id, v4CidrBlocks }) =>
      v4CidrBlocks.map((cidr) => ({ label: `Subnet ${name || id}`, cidr, subnet: true })),
    ),
    ...routed.flatMap(({ name, ipAllocationPolicy: ranges }) => [
      { label: `Pods of ${name}`, cidr: ranges?.clusterIpv4CidrBlock ?? '', subnet: false },
      { label: `Services of ${name}`, cidr: ranges?.serviceIpv4CidrBlock ?? '', subnet: false },
    ]),
  ].filter(({ cidr }) => cidr !== '')
}

export interface NodeShape {
  platform_id?: string
  cores?: number
  memory?: number
  gpus?: number
}

export function describePool({ platformId, resourcesSpec }: ReservedInstancePool): string {
  const { cores, memory = 0, gpus } = resourcesSpec ?? {}
  return `${platformId}, ${cores} vCPU, ${memory / GIB} GiB${gpus ? `, ${gpus} GPU` : ''}`
}

/** The first way in which the nodes differ from what the pool holds room for, and the pool's own value. */
export function poolMismatch(
  { platformId, resourcesSpec }: ReservedInstancePool,
  node: NodeShape,
): [keyof NodeShape, string] | undefined {
  const { cores, memory = 0, gpus } = resourcesSpec ?? {}
  const held: NodeShape = { platform_id: platformId, cores, memory: memory / GIB, gpus }
  const key = (Object.keys(held) as (keyof NodeShape)[]).find(
    (item) => node[item] !== undefined && node[item] !== held[item],
  )
  return key && [key, String(held[key])]
}
