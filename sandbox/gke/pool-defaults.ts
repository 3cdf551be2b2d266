import { demand } from './errors'
import { pickVersion } from './offer'
import { claimRange, takenIn } from './ranges'
import type { Autoscaling, Cluster, NodeConfig, NodeNetwork, NodePool, Taint, UpgradeSettings } from './resources'
import { type Cloud, clusterPathOf, poolsOf } from './state'

const GPU_TAINT: Taint = { key: 'nvidia.com/gpu', value: 'present', effect: 'NO_SCHEDULE' }
const ARM_TAINT: Taint = { key: 'kubernetes.io/arch', value: 'arm64', effect: 'NO_SCHEDULE' }

export function completeAutoscaling(given: Autoscaling | undefined, config: NodeConfig): Autoscaling | undefined {
  return given?.enabled ? { locationPolicy: config.spot ? 'ANY' : 'BALANCED', ...given } : undefined
}

export function completeUpgrades(given: UpgradeSettings = { maxSurge: 1 }): UpgradeSettings {
  if (given.strategy !== 'BLUE_GREEN') return { ...given, strategy: 'SURGE' }
  const blueGreenSettings = { nodePoolSoakDuration: '3600s', ...given.blueGreenSettings }
  return { ...given, blueGreenSettings }
}

function completeConfig(given: NodeConfig, cluster: Cluster, siblings: NodePool[]): NodeConfig {
  const { machineType = 'e2-medium', bootDisk } = given
  const diskType = given.diskType ?? bootDisk?.diskType ?? 'pd-balanced'
  const diskSizeGb = given.diskSizeGb ?? Number(bootDisk?.sizeGb ?? 100)
  const agrees = (bootDisk?.diskType ?? diskType) === diskType && Number(bootDisk?.sizeGb ?? diskSizeGb) === diskSizeGb
  demand(agrees, 'Boot_disk must agree with disk_type and disk_size_gb.')
  // The GPU taint is left off where it would leave the cluster no node for its own pods.
  const added = [
    ...(given.accelerators && siblings.some((pool) => !pool.config.accelerators) ? [GPU_TAINT] : []),
    ...(machineType.startsWith('t2a-') ? [ARM_TAINT] : []),
  ].filter(({ key }) => !given.taints?.some((taint) => taint.key === key))
  const taints = [...added, ...(given.taints ?? [])]
  const model = given.spot || given.preemptible ? 'spot' : 'on-demand'
  return {
    serviceAccount: 'default',
    shieldedInstanceConfig: { enableIntegrityMonitoring: true },
    workloadMetadataConfig: cluster.workloadIdentityConfig?.workloadPool ? { mode: 'GKE_METADATA' } : undefined,
    ...given,
    machineType,
    diskType,
    diskSizeGb,
    bootDisk: { ...bootDisk, diskType, sizeGb: String(diskSizeGb) },
    imageType: given.imageType?.toUpperCase() ?? 'COS_CONTAINERD',
    metadata: { 'disable-legacy-endpoints': 'true', ...given.metadata },
    resourceLabels: { ...given.resourceLabels, 'goog-gke-node-pool-provisioning-model': model },
    kubeletConfig: { insecureKubeletReadonlyPortEnabled: false, maxParallelImagePulls: 2, ...given.kubeletConfig },
    taints: taints.length > 0 ? taints : undefined,
    effectiveCgroupMode: 'EFFECTIVE_CGROUP_MODE_V2',
  }
}

function completeNetwork(cloud: Cloud, given: NodeNetwork, cluster: Cluster, siblings: NodePool[]): NodeNetwork {
  const { createPodRange, ...kept } = given
  const { clusterSecondaryRangeName, clusterIpv4CidrBlock } = cluster.ipAllocationPolicy
  const ranges = [
    { podRange: clusterSecondaryRangeName, podIpv4CidrBlock: clusterIpv4CidrBlock },
    ...siblings.map((pool) => pool.networkConfig),
  ]
  const podRange = given.podRange ?? (createPodRange ? `gke-pods-${cloud.newId()}` : clusterSecondaryRangeName)
  const existing = ranges.find((range) => range.podRange === podRange)
  demand(!createPodRange || !existing, `Secondary range "${podRange}" already exists.`)
  demand(createPodRange || existing, `Secondary range "${podRange}" does not exist in the subnetwork.`)
  demand(createPodRange || !given.podIpv4CidrBlock, 'Pod_ipv4_cidr_block can only be set with create_pod_range.')
  return {
    enablePrivateNodes: cluster.networkConfig.defaultEnablePrivateNodes ?? false,
    ...kept,
    podRange,
    podIpv4CidrBlock:
      existing?.podIpv4CidrBlock ??
      claimRange(takenIn(cloud, cluster.network ?? 'default'), given.podIpv4CidrBlock ?? '/14'),
  }
}

/** A requested pool with everything that the server adds to it. */
export function completePool(cloud: Cloud, given: Partial<NodePool>, cluster: Cluster): NodePool {
  const siblings = poolsOf(cloud, clusterPathOf(cluster.location, cluster.name)).map((pool) => pool.api)
  const config = completeConfig(given.config ?? {}, cluster, siblings)
  return {
    ...given,
    name: given.name ?? '',
    config,
    locations: given.locations ?? cluster.locations,
    version: pickVersion(given.version ?? '-', cluster.currentMasterVersion),
    autoscaling: completeAutoscaling(given.autoscaling, config),
    management: given.management ?? { autoRepair: true, autoUpgrade: true },
    maxPodsConstraint: given.maxPodsConstraint ?? cluster.defaultMaxPodsConstraint,
    upgradeSettings: completeUpgrades(given.upgradeSettings),
    networkConfig: completeNetwork(cloud, given.networkConfig ?? {}, cluster, siblings),
    podIpv4CidrSize: 24,
  }
}
