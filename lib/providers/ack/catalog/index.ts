import { catalogNamed } from '@/lib/core/driver'
import type { JsonObject } from '@/lib/core/json'
import type { Choice } from '@/lib/core/kind'
import { clustersNamed } from '@/lib/core/locate'
import { count } from '@/lib/core/words'
import type { Api } from '../api/client'
import { hasMachines, type ListedCluster, listClusters } from '../api/clusters'
import { listInstances, listKeyPairs, listSecurityGroups } from '../api/machines'
import { describeVpcs, listVswitches } from '../api/network'
import {
  availableResources,
  creatableReleases,
  describeTypes,
  diskCategories,
  listRegions,
  listZones,
  releaseOf,
} from '../api/offer'
import { attachObstacles } from '../observe/attachable'
import { namedClusters } from '../plan/locate'
import { billableNode, WORKER_DISK } from '../specs/billables'
import { EDITIONS, regionOfZone } from '../specs/rules'

/** Where the form's values point: at a cluster, or at a region for a new one. */
interface CatalogScope {
  api: Api
  region: string
  cluster?: ListedCluster
  given: JsonObject
}

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value !== '' ? value : undefined)

async function instanceTypes({ api, region, given }: CatalogScope): Promise<Choice[]> {
  const query = { DestinationResource: 'InstanceType', ZoneId: textOf(given.zone_id) } as const
  const [available, types] = await Promise.all([availableResources(api, region, query), describeTypes(api)])
  return [...available.keys()]
    .flatMap((id) => types.get(id) ?? [])
    .sort((a, b) => a.CpuCoreCount - b.CpuCoreCount || a.MemorySize - b.MemorySize)
    .map(({ InstanceTypeId, CpuCoreCount, MemorySize, GPUAmount, CpuArchitecture }) => ({
      value: InstanceTypeId,
      facts: { cpus: CpuCoreCount, memoryGib: MemorySize, gpus: GPUAmount ?? 0 },
      detail: [
        `${CpuCoreCount} vCPU`,
        `${MemorySize} GiB`,
        GPUAmount && count(GPUAmount, 'GPU'),
        CpuArchitecture === 'ARM' && 'Arm',
      ]
        .filter(Boolean)
        .join(', '),
      billed: billableNode({ instance_types: [InstanceTypeId], ...WORKER_DISK }, region),
      quotedWith: `a ${WORKER_DISK.system_disk_size} GiB disk`,
    }))
}

async function disks({ api, region, given }: CatalogScope): Promise<Choice[]> {
  const available = await availableResources(api, region, { DestinationResource: 'InstanceType' })
  const types = [given.instance_types]
    .flat()
    .map(String)
    .filter((type) => available.has(type))
  return (await diskCategories(api, region, { DestinationResource: 'SystemDisk' }, types)).map((value) => ({ value }))
}

async function attachableMachines({ api, region, cluster }: CatalogScope): Promise<Choice[]> {
  if (!cluster) return []
  const [machines, obstacleTo] = await Promise.all([
    listInstances(api, region, { VpcId: cluster.vpcId }),
    attachObstacles(api, cluster),
  ])
  return machines
    .filter((machine) => !obstacleTo(machine))
    .map(({ InstanceId, InstanceName, InstanceType, ZoneId }) => ({
      value: InstanceId,
      detail: [InstanceName, InstanceType, ZoneId].filter(Boolean).join(', '),
    }))
}

const CATALOGS: Record<string, (scope: CatalogScope) => Promise<Choice[]>> = {
  regions: async ({ api }) => (await listRegions(api)).map((row) => ({ value: row.RegionId, detail: row.LocalName })),
  editions: async () => Object.entries(EDITIONS).map(([value, detail]) => ({ value, detail })),
  zones: async ({ api, region }) => (await listZones(api, region)).map((row) => ({ value: row.ZoneId })),
  versions: async ({ api, region }) =>
    (await creatableReleases(api, region)).map(({ version, expirationDate }) => ({
      value: version,
      detail: expirationDate && `Supported until ${expirationDate.slice(0, 10)}`,
    })),
  'pool-versions': async ({ cluster }) =>
    cluster?.currentVersion ? [{ value: cluster.currentVersion, detail: "The control plane's" }] : [],
  clusters: async ({ api }) =>
    (await listClusters(api)).filter(hasMachines).map(({ name, regionId, currentVersion, state = '' }) => ({
      value: name,
      detail: `${regionId}, ${currentVersion}`,
      unavailable: /fail|delet/.test(state) ? `Its state is ${state}.` : undefined,
    })),
  vpcs: async ({ api, region }) =>
    (await describeVpcs(api, region)).map((vpc) => ({
      value: vpc.id,
      label: vpc.name || undefined,
      detail: `${vpc.cidrs.join(', ')}, ${count(vpc.clusters.length, 'cluster')}`,
      facts: vpc,
    })),
  vswitches: async ({ api, region, cluster, given }) =>
    (await listVswitches(api, region, { VpcId: cluster?.vpcId ?? textOf(given.vpc_id) })).map((row) => ({
      value: row.VSwitchId,
      label: row.VSwitchName || undefined,
      detail: `${row.ZoneId}, ${row.CidrBlock}, ${count(row.AvailableIpAddressCount, 'free address', 'free addresses')}`,
      facts: { zone: row.ZoneId, ofCluster: cluster?.vswitchIds?.includes(row.VSwitchId) ?? false },
    })),
  'security-groups': async ({ api, region, cluster }) =>
    (await listSecurityGroups(api, region, { VpcId: cluster?.vpcId })).map((group) => ({
      value: group.SecurityGroupId,
      detail: group.SecurityGroupId === cluster?.securityGroupId ? "The cluster's own" : group.SecurityGroupName,
    })),
  'key-pairs': async ({ api, region }) => (await listKeyPairs(api, region)).map((value) => ({ value })),
  'image-types': async ({ api, cluster }) => {
    const images = (cluster && (await releaseOf(api, cluster)))?.images ?? []
    return [
      ...new Map(
        images.map(({ imageType = '', imageName }) => [imageType, { value: imageType, detail: imageName }]),
      ).values(),
    ]
  },
  'instance-types': instanceTypes,
  'disk-categories': disks,
  'attachable-machines': attachableMachines,
}

export async function catalog(api: Api, name: string, given: JsonObject): Promise<Choice[]> {
  const load = catalogNamed(CATALOGS, name)
  const [wanted, zone] = [textOf(given.cluster_id), textOf(given.zone_id)]
  const [cluster] = wanted ? clustersNamed(await namedClusters(api), wanted) : []
  if (wanted && !cluster) return []
  const region = cluster?.regionId ?? textOf(given.region_id) ?? (zone ? regionOfZone(zone) : api.homeRegion)
  return load({ api, region, cluster, given })
}
