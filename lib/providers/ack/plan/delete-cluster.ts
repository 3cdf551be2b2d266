import { info, those, warning } from '@/lib/core/consequences'
import { type DeleteRequest, type DriverPlan, refusedPlan } from '@/lib/core/kind-driver'
import type { Part } from '@/lib/core/observation'
import { lossOf } from '@/lib/core/plan-effects'
import { errorAt } from '@/lib/core/problem'
import { listWords } from '@/lib/core/words'
import type { Api } from '../api/client'
import { type Cluster, findCluster, listClusterResources } from '../api/clusters'
import { listInstances } from '../api/machines'
import { listPools, wantedSize } from '../api/pools'
import { observeNodes } from '../observe/nodes'
import { idsOf, isAttached, isReleased, prepaidParts } from '../observe/parts'
import type { ClusterSpec } from '../specs/cluster-fields'
import { WORKER_POOL } from '../specs/names'
import type { DeleteClusterInput } from '../steps/change-cluster'
import { requestByName } from '../wire/cluster'
import { planNetworkRemoval } from './clean-up'
import { combine, type PartialPlan } from './partial-plan'
import { sparingSteps } from './pool-steps'

/** `ALIYUN::ECS::SecurityGroup` becomes "security group". */
const readableType = (type = ''): string =>
  type
    .replace(/^.*::/, '')
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()

/** What ACK made for the cluster and keeps by default. Only disks can be followed as leftovers. */
async function keptByAlibaba(
  api: Api,
  cluster: Cluster,
  { delete_options: options = [] }: ClusterSpec,
): Promise<{ madeIds: (string | undefined)[]; disks: Part[]; plan: PartialPlan }> {
  const made = (await listClusterResources(api, cluster)).filter((row) => row.autoCreate === 1)
  const kept = made.filter(({ resourceType = '', deleteBehavior }) => {
    const option =
      deleteBehavior?.changeable && options.find(({ resource_type }) => resourceType.includes(resource_type))
    return option ? option.delete_mode === 'retain' : deleteBehavior?.deleteByDefault === false
  })
  const name = (row: (typeof made)[number]): string => `the ${readableType(row.resourceType)} ${row.instanceId}`
  const going = made.filter((row) => !kept.includes(row) && !row.instanceId?.startsWith('i-')).map(name)
  const remarks = those(
    kept.length > 0 && warning(`Alibaba keeps, and may still bill for, ${listWords(kept.map(name))}.`),
  )
  const note = 'It holds data and is billed by the hour. Release it in the ECS console.'
  const detail = { region: cluster.regionId, refusal: 'Nodeyard erases no volume. Use the ECS console.' }
  const disks = kept
    .flatMap(({ instanceId }) => (instanceId?.startsWith('d-') ? instanceId : []))
    .map((id) => ({ type: 'disk', cloudId: id, label: `Disk ${id}`, note, detail }))
  return { madeIds: made.map((row) => row.instanceId), disks, plan: { remarks, effects: { parts: going } } }
}

function securityGroupPart({ securityGroupId = '', regionId: region, vpcId: vpc }: Cluster): Part {
  const note = 'It costs nothing, and keeps its VPC from being deleted.'
  return {
    type: 'security-group',
    cloudId: securityGroupId,
    label: `Security group ${securityGroupId}`,
    note,
    detail: { region, vpc },
  }
}

export async function planClusterDeletion(
  api: Api,
  { observed, parts, before }: DeleteRequest<ClusterSpec>,
): Promise<DriverPlan> {
  const id = observed.cloudId
  const cluster = await findCluster(api, id)
  if (!cluster) return { ...(await planNetworkRemoval(api, parts, {})), problems: [], nodesAfter: 0 }
  if (cluster.deletionProtection) {
    return refusedPlan(
      errorAt('deletion_protection', 'Alibaba refuses to delete a protected cluster. Turn this off first.'),
    )
  }
  const [pools, { ofPool }, clusterResources] = await Promise.all([
    listPools(api, id),
    observeNodes(api, id),
    keptByAlibaba(api, cluster, before),
  ])
  const nodes = ['', ...pools.map(({ nodepoolInfo }) => nodepoolInfo.nodepoolId)].flatMap((poolId) => ofPool(poolId))
  const prepaid = prepaidParts(cluster.regionId, nodes)
  const released = idsOf(nodes.filter(isReleased))
  const ownsGroup = clusterResources.madeIds.includes(cluster.securityGroupId)
  // Attached and prepaid machines, also those that left their pool earlier, hold on to the cluster's security group.
  const isGroupHeld = ownsGroup && (await isInUse(api, cluster, released))
  const removed = [...released, ...(ownsGroup && !isGroupHeld ? [cluster.securityGroupId ?? ''] : [])]
  const network = await planNetworkRemoval(api, parts, { deletedId: id, deletedIds: new Set(removed) })

  const staying = [...prepaid, ...clusterResources.disks, ...(isGroupHeld ? [securityGroupPart(cluster)] : [])]
  const input: DeleteClusterInput = {
    region: cluster.regionId,
    cluster: id,
    staying,
    request: requestByName(before, ['delete_options']),
  }
  const usersNetwork = [cluster.vpcId ?? [], cluster.vswitchIds ?? []]
    .flat()
    .filter((given) => !parts.some(({ cloudId }) => cloudId === given))
  const sparing = pools.flatMap((pool) => {
    const { nodepoolId, name } = pool.nodepoolInfo
    const k8s_worker_number = wantedSize(pool) - ofPool(nodepoolId).filter(isAttached).length
    return sparingSteps(
      id,
      nodepoolId,
      ofPool(nodepoolId),
      name === WORKER_POOL ? { values: { k8s_worker_number } } : undefined,
    )
  })
  const own: PartialPlan = {
    steps: [...sparing, { type: 'delete-cluster', title: `Delete cluster ${cluster.name}`, input }],
    effects: {
      nodes: lossOf(
        nodes.filter((node) => !isReleased(node)),
        {
          fate: 'detached',
          pickedBy: 'change',
          providerDrains: false,
          disksEach: 0,
        },
      ),
      parts: [
        ...pools.map(({ nodepoolInfo }) => `the pool ${nodepoolInfo.name}`),
        ...(before.delete_options ?? [])
          .filter(({ delete_mode }) => delete_mode === 'delete')
          .map(({ resource_type }) => `any ${resource_type} that the cluster made`),
      ],
    },
    remarks: those(
      usersNetwork.length > 0 && info(`Does not touch ${listWords(usersNetwork)}, which Nodeyard did not make.`),
    ),
  }
  // The review names only the first few parts, and the network matters more than what ACK made for itself.
  return { ...combine(own, network, clusterResources.plan), nodesAfter: 0 }
}

async function isInUse(api: Api, cluster: Cluster, released: string[]): Promise<boolean> {
  const going = new Set(released)
  return (await listInstances(api, cluster.regionId, { VpcId: cluster.vpcId })).some(
    (row) =>
      !going.has(row.InstanceId) && row.SecurityGroupIds?.SecurityGroupId.includes(cluster.securityGroupId ?? ''),
  )
}
