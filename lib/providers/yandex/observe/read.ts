import type { ManagedInstance } from '@yandex-cloud/nodejs-sdk/compute-v1/instancegroup/instance_group'
import type { Cluster } from '@yandex-cloud/nodejs-sdk/k8s-v1/cluster'
import { type NodeGroup, NodeGroup_Status } from '@yandex-cloud/nodejs-sdk/k8s-v1/node_group'
import { isCloudError, orNull } from '@/lib/core/cloud-error'
import type { ObservedResource, ResourceRef } from '@/lib/core/observation'
import { readFromListing } from '@/lib/outbound/share'
import { type Api, nameFilter } from '../api/client'
import { unlessDenied } from '../api/errors'
import { joinMembers, type Member } from './nodes'
import { observeCluster, observeNodeGroup } from './resources'

export async function findCluster(api: Api, nameOrId: string): Promise<Cluster | undefined> {
  const clusters = await api.all('Cluster', 'list', { folderId: api.folderId })
  return clusters.find(({ id }) => id === nameOrId) ?? clusters.find(({ name }) => name === nameOrId)
}

/** A name is unique in the folder, whatever the cluster. */
export async function findNodeGroup(api: Api, name: string): Promise<NodeGroup | undefined> {
  const groups = await api.all('NodeGroup', 'list', { folderId: api.folderId, filter: nameFilter(name) })
  return groups.find((group) => group.name === name)
}

export async function readInstances(api: Api, { instanceGroupId, status }: NodeGroup): Promise<ManagedInstance[]> {
  if (!instanceGroupId) return []
  const instances = api.all('InstanceGroup', 'listInstances', { instanceGroupId })
  // The instance group is made after its node group, and deleted before it.
  const mayLackOne = status === NodeGroup_Status.PROVISIONING || status === NodeGroup_Status.DELETING
  return mayLackOne ? ((await orNull(instances)) ?? []) : instances
}

/**
 * Yandex says that `k8s.viewer` shows groups but not their nodes, so the machines alone must do for such a key.
 * https://yandex.cloud/en/docs/managed-kubernetes/security/#ui-annotation
 */
export async function readMembers(api: Api, group: NodeGroup): Promise<Member[]> {
  const [instances, nodes] = await Promise.all([
    readInstances(api, group),
    unlessDenied(api.all('NodeGroup', 'listNodes', { nodeGroupId: group.id })),
  ])
  return joinMembers(instances, nodes)
}

const clusterFromFolder = readFromListing(
  (api: Api, folderId) => api.all('Cluster', 'list', { folderId }),
  ({ id }) => id,
)
const groupFromFolder = readFromListing(
  (api: Api, folderId) => api.all('NodeGroup', 'list', { folderId }),
  ({ id }) => id,
)

export const getCluster = (api: Api, clusterId: string): Promise<Cluster> =>
  clusterFromFolder(api, api.folderId, clusterId, () => api.read('Cluster', 'get', { clusterId }))

const getNodeGroup = (api: Api, nodeGroupId: string): Promise<NodeGroup> =>
  groupFromFolder(api, api.folderId, nodeGroupId, () => api.read('NodeGroup', 'get', { nodeGroupId }))

export async function readCluster(api: Api, { cloudId, cloudName }: ResourceRef): Promise<ObservedResource | null> {
  const cluster = await (cloudId ? orNull(getCluster(api, cloudId)) : findCluster(api, cloudName))
  return cluster ? observeCluster(cluster, api.consoleUrl) : null
}

export async function readNodeGroup(
  api: Api,
  { cloudId, cloudName, scope }: ResourceRef,
): Promise<ObservedResource | null> {
  const group = await (cloudId ? orNull(getNodeGroup(api, cloudId)) : findNodeGroup(api, cloudName))
  if (!group || (!cloudId && group.clusterId !== scope)) return null
  const members = await readMembers(api, group).catch((error: unknown) => {
    // Trying again would not mend these two, and the group can be shown and planned without its machines.
    if (isCloudError(error, 'not-found', 'denied')) return null
    throw error
  })
  if (members) return observeNodeGroup(group, members, api.consoleUrl)
  // A plan needs an autoscaled group's present size, and counting its nodes takes no Compute permission.
  const nodes =
    group.scalePolicy?.autoScale && (await orNull(api.all('NodeGroup', 'listNodes', { nodeGroupId: group.id })))
  return observeNodeGroup(group, null, api.consoleUrl, nodes?.length)
}
