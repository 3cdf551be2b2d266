import type { Spec } from '@/lib/core/json'
import type { ObservedNode, ObservedResource, Phase } from '@/lib/core/observation'
import type { Cluster } from '../api/clusters'
import type { AccountSettings } from '../specs/account'
import { consoleUrl, type Tag, userTags } from './common'

const ISOLATED: [Phase, string] = ['stopped', 'Tencent has isolated the cluster, which it does for unpaid bills.']
const BY_STATUS: Record<string, [Phase, string?] | undefined> = {
  Trading: ['creating'],
  Creating: ['creating'],
  Running: ['ready'],
  Deleting: ['deleting'],
  Idling: ['stopped', 'The cluster has been idle for long. Activate it in the console.'],
  Isolated: ISOLATED,
  ResourceIsolated: ISOLATED,
  Pause: ['degraded', 'An upgrade of the cluster is paused.'],
  Abnormal: ['failed', 'TKE reports the cluster as abnormal. Its console has the details.'],
}

export function clusterStatus(cluster: Cluster): { phase: Phase; reason: string | null } {
  const [phase, reason = null] = BY_STATUS[cluster.ClusterStatus ?? ''] ?? ['changing']
  return { phase, reason }
}

export const tagsOf = (cluster: Cluster): Tag[] => (cluster.TagSpecification ?? []).flatMap(({ Tags }) => Tags ?? [])

/** `Property` is JSON inside a string. */
export function propertiesOf(cluster: Cluster): { NetworkType?: string; NodeNameType?: string } {
  return JSON.parse(cluster.Property || '{}')
}

export function clusterSpec(cluster: Cluster): Spec {
  const network = cluster.ClusterNetworkSettings ?? {}
  const type = propertiesOf(cluster).NetworkType ?? 'GR'
  return {
    cluster_version: cluster.ClusterVersion,
    cluster_level: cluster.ClusterLevel,
    auto_upgrade_cluster_level: cluster.AutoUpgradeClusterLevel ?? false,
    cluster_deploy_type: cluster.ClusterType,
    cluster_os: cluster.ClusterOs,
    container_runtime: cluster.ContainerRuntime,
    cluster_desc: cluster.ClusterDescription,
    project_id: cluster.ProjectId ?? 0,
    vpc_id: network.VpcId,
    network_type: type,
    ...(type === 'VPC-CNI'
      ? { service_cidr: network.ServiceCIDR, eni_subnet_ids: network.Subnets }
      : { cluster_cidr: network.ClusterCIDR, cluster_max_service_num: network.MaxClusterServiceNum }),
    cluster_max_pod_num: network.MaxNodePodNum,
    cluster_ipvs: network.Ipvs ?? false,
    tags: userTags(tagsOf(cluster)),
    deletion_protection: cluster.DeletionProtection ?? false,
  }
}

export function observeCluster(
  settings: AccountSettings,
  cluster: Cluster,
  nodes: ObservedNode[] | null,
): ObservedResource {
  return {
    kind: 'tke-cluster',
    scope: settings.region,
    clusterId: null,
    cloudId: cluster.ClusterId,
    cloudName: cluster.ClusterName || cluster.ClusterId,
    location: settings.region,
    state: cluster.ClusterStatus ?? '',
    ...clusterStatus(cluster),
    spec: clusterSpec(cluster),
    wantedNodes: 0,
    nodes,
    version: cluster.ClusterVersion,
    consoleUrl: consoleUrl(settings, `tke2/cluster/sub/list/basic/info?clusterId=${cluster.ClusterId}`),
    outputs: { cluster_node_num: cluster.ClusterNodeNum, created_time: cluster.CreatedTime },
  }
}
