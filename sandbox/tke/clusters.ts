import * as z from 'zod'
import { collide } from '../kit/ranges'
import { isoTime } from '../kit/values'
import { type Action, filtered, filters, ids, inert, page, paging, reading, refuse, writing } from './action'
import { subnetOf } from './purchase'
import { IMAGES, LEVELS, VERSIONS, VPCS } from './region'
import type { Cluster } from './rows'
import { removePool } from './scaling'
import { deleteMode, tagSpecification } from './shapes'
import type { World } from './world'

const ClusterId = z.string()
const level = z.enum([...LEVELS.keys()].map((nodes) => `L${nodes}`))
const autoUpgrade = z.strictObject({ IsAutoUpgrade: z.boolean() }).optional()
const endpoint = { ClusterId, IsExtranet: z.boolean().optional() }

export const osName = z.enum(IMAGES.filter((image) => image.Status === 'online').map((image) => image.OsName))

function clusterView(world: World, cluster: Cluster): object {
  return {
    ClusterId: cluster.id,
    ClusterStatus: cluster.goneAt ? 'Deleting' : world.now < cluster.readyAt ? 'Creating' : 'Running',
    ClusterNodeNum: world.membersOf(cluster.id).length,
    CreatedTime: isoTime(cluster.createdAt),
    Property: JSON.stringify({ NodeNameType: 'lan-ip', NetworkType: cluster.networkType }),
    ...cluster.fields,
  }
}

const creation = z.strictObject({
  ClusterType: z.literal('MANAGED_CLUSTER'),
  ClusterCIDRSettings: z.strictObject({
    ClusterCIDR: z.cidrv4().optional(),
    ServiceCIDR: z.cidrv4().optional(),
    MaxNodePodNum: z.int().min(16).max(256).default(256),
    MaxClusterServiceNum: z.int().min(32).max(32_768).default(256),
    EniSubnetIds: z.array(z.string()).optional(),
    ...inert('IgnoreClusterCIDRConflict', 'IgnoreServiceCIDRConflict', 'ClaimExpiredSeconds'),
  }),
  ClusterBasicSettings: z.strictObject({
    VpcId: z.string(),
    // The vendor's default version is one that it no longer sells.
    ClusterVersion: z.enum(VERSIONS),
    ClusterName: z.string().max(50).default(''),
    ClusterDescription: z.string().default(''),
    ClusterOs: osName.default('tlinux3.1x86_64'),
    ProjectId: z.int().default(0),
    ClusterLevel: level.default('L5'),
    AutoUpgradeClusterLevel: autoUpgrade,
    TagSpecification: tagSpecification('cluster'),
    ...inert('OsCustomizeType', 'NeedWorkSecurityGroup', 'SubnetId'),
  }),
  ClusterAdvancedSettings: z.strictObject({
    ContainerRuntime: z.literal('containerd'),
    NetworkType: z.enum(['GR', 'VPC-CNI']).default('GR'),
    IPVS: z.boolean().default(false),
    DeletionProtection: z.boolean().default(false),
    ...inert('RuntimeVersion', 'NodeNameType', 'IsNonStaticIpMode', 'VpcCniType', 'KubeProxyMode', 'AuditEnabled'),
  }),
})

export function createCluster(world: World, given: z.input<typeof creation>, id = world.newId('cls')): Cluster {
  const request = creation.parse(given)
  const { ClusterCIDR = '', ServiceCIDR = '', EniSubnetIds, ...limits } = request.ClusterCIDRSettings
  const { VpcId, AutoUpgradeClusterLevel, TagSpecification = null, ...basics } = request.ClusterBasicSettings
  const { NetworkType, IPVS, DeletionProtection, ContainerRuntime } = request.ClusterAdvancedSettings
  const vpc = VPCS.find((item) => item.VpcId === VpcId) ?? refuse('InvalidParameter.Param', `There is no VPC ${VpcId}.`)
  const range = NetworkType === 'GR' ? ClusterCIDR : EniSubnetIds?.length ? ServiceCIDR : ''
  if (!range) refuse('MissingParameter', 'GR needs `ClusterCIDR`. VPC-CNI needs `ServiceCIDR` and `EniSubnetIds`.')
  for (const subnet of EniSubnetIds ?? []) subnetOf(subnet, VpcId)
  if (collide(range, vpc.CidrBlock)) refuse('InvalidParameter.CidrConflictWithVpcCidr', `${range} overlaps the VPC.`)
  for (const { ClusterNetworkSettings: other } of world.clusters.values().map((cluster) => cluster.fields)) {
    if (other.VpcId === VpcId && collide(range, other.ClusterCIDR || other.ServiceCIDR)) {
      refuse('InvalidParameter.CidrConflictWithOtherCluster', `${range} overlaps another cluster.`)
    }
  }
  const network = { VpcId, ClusterCIDR, ServiceCIDR, Subnets: EniSubnetIds ?? null, Ipvs: IPVS, Cni: true, ...limits }
  const fields = {
    ...{ ...basics, TagSpecification, DeletionProtection, ContainerRuntime, ClusterType: request.ClusterType },
    AutoUpgradeClusterLevel: AutoUpgradeClusterLevel?.IsAutoUpgrade ?? true,
    ClusterNetworkSettings: network,
  }
  return world.clusters.set(id, { id, createdAt: world.now, readyAt: world.later(), networkType: NetworkType, fields })
}

function amend(world: World, id: string, change: Partial<Cluster['fields']>): undefined {
  const cluster = world.runningCluster(id)
  const given = Object.entries(change).filter(([, value]) => value !== undefined)
  world.clusters.set(id, { ...cluster, fields: { ...cluster.fields, ...Object.fromEntries(given) } })
}

/** The vendor answers with a server that cannot be reached while the endpoint is off. */
const PLACEHOLDER_KUBECONFIG =
  'apiVersion: v1\nkind: Config\nclusters:\n- cluster: {server: "https://placeholder.invalid"}\n'

export const clusterActions: Record<string, Action> = {
  DescribeClusters: reading({ ClusterIds: ids.optional(), Filters: filters, ...paging }, (world, request) => {
    const chosen = world.clusters.values().filter((cluster) => request.ClusterIds?.includes(cluster.id) ?? true)
    const found = filtered(chosen, request.Filters, {
      ClusterName: (cluster) => cluster.fields.ClusterName,
      'vpc-id': (cluster) => cluster.fields.ClusterNetworkSettings.VpcId,
    })
    return { TotalCount: found.length, Clusters: page(found, request).map((cluster) => clusterView(world, cluster)) }
  }),
  CreateCluster: writing(creation.shape, (world, request) => ({ ClusterId: createCluster(world, request).id })),
  ModifyClusterAttribute: writing(
    {
      ClusterId,
      ClusterName: z.string().max(50).optional(),
      ClusterDesc: z.string().optional(),
      ProjectId: z.int().optional(),
      ClusterLevel: level.optional(),
      AutoUpgradeClusterLevel: autoUpgrade,
    },
    (world, { ClusterId: id, ClusterDesc, AutoUpgradeClusterLevel: auto, ...rest }) =>
      amend(world, id, { ...rest, ClusterDescription: ClusterDesc, AutoUpgradeClusterLevel: auto?.IsAutoUpgrade }),
  ),
  EnableClusterDeletionProtection: writing({ ClusterId }, (world, request) =>
    amend(world, request.ClusterId, { DeletionProtection: true }),
  ),
  DisableClusterDeletionProtection: writing({ ClusterId }, (world, request) =>
    amend(world, request.ClusterId, { DeletionProtection: false }),
  ),
  DeleteCluster: writing(
    { ClusterId, InstanceDeleteMode: deleteMode, ...inert('ResourceDeleteOptions') },
    (world, request) => {
      const cluster = world.runningCluster(request.ClusterId)
      if (cluster.fields.DeletionProtection)
        refuse('OperationDenied.ClusterInDeletionProtection', 'The cluster is protected.')
      const terminate = request.InstanceDeleteMode === 'terminate'
      for (const pool of world.poolsOf(cluster.id)) removePool(world, pool, terminate)
      for (const machine of world.membersOf(cluster.id)) if (!machine.leaving) world.release(machine, terminate)
      world.clusters.set(cluster.id, { ...cluster, goneAt: world.later() })
      return {}
    },
  ),
  DescribeClusterEndpointStatus: reading(endpoint, (world, request) => ({
    Status: world.cluster(request.ClusterId).kubeconfig && request.IsExtranet ? 'Created' : 'NotFound',
  })),
  DescribeClusterKubeconfig: reading(endpoint, (world, request) => ({
    Kubeconfig: (request.IsExtranet && world.cluster(request.ClusterId).kubeconfig) || PLACEHOLDER_KUBECONFIG,
  })),
  DescribeVersions: reading({}, () => ({
    TotalCount: VERSIONS.length,
    VersionInstanceSet: VERSIONS.map((Version) => ({ Name: 'k8s', Version, Remark: '' })),
  })),
  DescribeOSImages: reading({}, () => ({ TotalCount: IMAGES.length, OSImageSeriesSet: IMAGES })),
  DescribeClusterLevelAttribute: reading({ ClusterID: z.string().optional() }, () => ({
    TotalCount: LEVELS.size,
    Items: [...LEVELS.keys()].map((nodes) => ({
      Name: `${nodes} nodes`,
      Alias: `L${nodes}`,
      NodeCount: nodes,
      Enable: true,
    })),
  })),
  GetClusterLevelPrice: reading({ ClusterLevel: level }, (_world, request) => {
    const fen = LEVELS.get(Number(request.ClusterLevel.slice(1)))
    return { Cost: fen, TotalCost: fen, Policy: 100 }
  }),
}
