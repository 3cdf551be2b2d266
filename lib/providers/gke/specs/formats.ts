import type { CloudIdentity, CrossplaneLink, Dialect, KindFormats } from '@/lib/core/formats'
import { isObject, type Json, type Spec, stableJson, valueAt, withoutPaths, withValueAt } from '@/lib/core/json'
import { questionAt } from '@/lib/core/problem'
import { inheritsZone, place, poolDefaults, withoutZeroGpus } from './formats-defaults'
import { clusterUnsupported, poolUnsupported } from './formats-unsupported'

const SECRETS = ['writeConnectionSecretToRef', 'publishConnectionDetailsTo']
const REFERENCES = ['cluster', 'nodeConfig.serviceAccount'].flatMap((path) => [`${path}Ref`, `${path}Selector`])

const crossplane = {
  groups: ['container.gcp.upbound.io', 'container.gcp.m.upbound.io'],
  beside: ['deletionPolicy', ...SECRETS],
  placeField: 'projectID',
  read: withoutZeroGpus,
}

/** Where Terraform may not delete a resource, deleting it here only stops managing it. */
function withDeletionPolicy(spec: Spec): Spec {
  if (spec.deletionPolicy === 'DELETE') return { ...spec, deletionPolicy: 'Delete' }
  return spec.deletionPolicy === 'ABANDON' || spec.deletionPolicy === 'PREVENT'
    ? { ...spec, deletionPolicy: 'Orphan' }
    : spec
}

const terraform = {
  source: 'hashicorp/google',
  names: ['name'],
  snakeCase: true,
  absent: [...SECRETS, ...REFERENCES],
  // Only recent releases of the provider have it.
  unwritten: ['deletionPolicy'],
  read: (spec: Spec) => withoutZeroGpus(withDeletionPolicy(spec)),
  placeArgument: 'project',
  inherits: inheritsZone,
  // The cloud's id is the full path, such as projects/P/locations/L/clusters/C/nodePools/N.
  importId: ({ id }: CloudIdentity) => id,
}

const cluster: CrossplaneLink = {
  path: 'cluster',
  target: { service: 'container', kind: 'Cluster' },
  fill: ({ name, forProvider }) => ({ cluster: name, location: forProvider.location, project: forProvider.project }),
}

const serviceAccount: CrossplaneLink = {
  path: 'nodeConfig.serviceAccount',
  target: { service: 'cloudplatform', kind: 'ServiceAccount' },
  fill({ name, forProvider: { project }, atProvider }) {
    const email = atProvider.email ?? (project ? `${name}@${project}.iam.gserviceaccount.com` : undefined)
    // Without a project, the account's own is meant, and the account can look the name up.
    return email ? { 'nodeConfig.serviceAccount': email } : { 'nodeConfig.serviceAccountRef': { name } }
  },
}

/** Both tools require a taint's value, even an empty one. */
const withTaintValues = (spec: Spec): Spec => {
  const taints = valueAt(spec, 'nodeConfig.taint')
  if (!Array.isArray(taints)) return spec
  const filled = taints.map((taint): Json => (isObject(taint) ? { ...taint, value: taint.value ?? '' } : taint))
  return withValueAt(spec, 'nodeConfig.taint', filled)
}

/** GKE says nothing of these while they are off, so the tools would update every node to turn them off. */
const switchedOff: Dialect['excluded'] = (spec) =>
  ['nodeConfig.gcfsConfig.enabled', 'nodeConfig.gvnic.enabled']
    .filter((path) => valueAt(spec, path) === false)
    .map((path) => ({ path, message: 'It is off, and saying so would count as a change.' }))

/** Of each pair of arguments that exclude each other, a state holds both. */
function poolFromState(spec: Spec): Spec {
  const at = (path: string): Json | undefined => valueAt(spec, path)
  const isBlueGreen = at('upgradeSettings.strategy') === 'BLUE_GREEN'
  const rollout = 'upgradeSettings.blueGreenSettings.standardRolloutPolicy'
  const filledIn: Record<string, unknown> = {
    deletionPolicy: spec.deletionPolicy === 'DELETE',
    nodeCount: spec.autoscaling,
    initialNodeCount: !spec.autoscaling && spec.nodeCount !== undefined,
    version: at('management.autoUpgrade'),
    'autoscaling.minNodeCount': at('autoscaling.totalMaxNodeCount'),
    'autoscaling.maxNodeCount': at('autoscaling.totalMaxNodeCount'),
    'autoscaling.totalMinNodeCount': !at('autoscaling.totalMaxNodeCount'),
    'autoscaling.totalMaxNodeCount': !at('autoscaling.totalMaxNodeCount'),
    'upgradeSettings.maxSurge': isBlueGreen,
    'upgradeSettings.maxUnavailable': isBlueGreen,
    'upgradeSettings.blueGreenSettings': !isBlueGreen,
    [`${rollout}.batchPercentage`]: !at(`${rollout}.batchPercentage`),
    'nodeConfig.bootDisk.diskType': at('nodeConfig.diskType'),
    'nodeConfig.bootDisk.sizeGb': at('nodeConfig.diskSizeGb'),
    'networkConfig.podIpv4CidrBlock': !at('networkConfig.createPodRange'),
    // Unset means on, but is stored as false.
    'nodeConfig.kubeletConfig.cpuCfsQuota': !at('nodeConfig.kubeletConfig.cpuCfsQuota'),
    'nodeConfig.kubeletConfig.podPidsLimit': !at('nodeConfig.kubeletConfig.podPidsLimit'),
  }
  return withoutPaths(
    spec,
    Object.keys(filledIn).filter((path) => filledIn[path]),
  )
}

export const poolFormats: KindFormats = {
  place,
  terraform: {
    ...terraform,
    type: 'google_container_node_pool',
    unsupported: poolUnsupported,
    defaults: poolDefaults,
    renamed: {
      'nodeConfig.linuxNodeConfig.hugepagesConfig.hugepageSize1G': ['hugepage_size_1g'],
      'nodeConfig.linuxNodeConfig.hugepagesConfig.hugepageSize2M': ['hugepage_size_2m'],
    },
    write: withTaintValues,
    excluded: switchedOff,
    unreadable: () => ['initial_node_count'],
    fromState: poolFromState,
  },
  crossplane: {
    ...crossplane,
    kind: 'NodePool',
    unsupported: poolUnsupported,
    defaults: poolDefaults,
    links: [cluster, serviceAccount],
    write: withTaintValues,
    excluded: switchedOff,
  },
}

/** GKE reports each range by name and by address. With either name, Terraform takes neither address. */
function impliedRanges(spec: Spec): string[] {
  const inPolicy = (...keys: string[]): string[] => keys.map((key) => `ipAllocationPolicy.${key}`)
  const isNamed = inPolicy('clusterSecondaryRangeName', 'servicesSecondaryRangeName').some((path) =>
    valueAt(spec, path),
  )
  return isNamed ? inPolicy('clusterIpv4CidrBlock', 'servicesIpv4CidrBlock') : []
}

const RUN_BY_AUTOPILOT = [
  ...[
    'defaultMaxPodsPerNode',
    'enableIntranodeVisibility',
    'enableShieldedNodes',
    'networkPolicy',
    'removeDefaultNodePool',
  ],
  ...['dnsCacheConfig', 'networkPolicyConfig', 'statefulHaConfig'].map((key) => `addonsConfig.${key}`),
  ...['enabled', 'resourceLimits'].map((key) => `clusterAutoscaling.${key}`),
]

const conflicting: Dialect['excluded'] = (spec) => [
  ...impliedRanges(spec).map((path) => ({ path, message: "It is refused beside a range's name, which implies it." })),
  ...(spec.enableAutopilot ? RUN_BY_AUTOPILOT : []).map((path) => ({ path, message: 'Autopilot decides it.' })),
  ...(spec.enableAutopilot === false
    ? [{ path: 'enableAutopilot', message: 'Even off, it is refused beside other arguments.' }]
    : []),
]

const NETWORKS = 'masterAuthorizedNetworksConfig'

/** Both tools say with an empty block what `enabled` and a service of `none` say here. */
function withEmptyBlocksSpelledOut(spec: Spec): Spec {
  const isEmpty = (path: string): boolean => stableJson(valueAt(spec, path)) === '[]'
  const shutsAllOut = isObject(spec[NETWORKS]) && !valueAt(spec, `${NETWORKS}.cidrBlocks.0`)
  return {
    ...(shutsAllOut ? withValueAt(spec, `${NETWORKS}.enabled`, true) : spec),
    ...(isEmpty('loggingConfig.enableComponents') && { loggingService: 'none' }),
    ...(isEmpty('monitoringConfig.enableComponents') && { monitoringService: 'none' }),
  }
}

/** The block must not be empty, or it would not be written. */
const withNetworksBlock = (spec: Spec): Spec => {
  const { enabled, ...rest } = isObject(spec[NETWORKS]) ? spec[NETWORKS] : {}
  return withValueAt(
    spec,
    NETWORKS,
    enabled ? { gcpPublicCidrsAccessEnabled: false, ...rest } : rest.cidrBlocks && rest,
  )
}

export const clusterFormats: KindFormats = {
  place,
  terraform: {
    ...terraform,
    type: 'google_container_cluster',
    unsupported: clusterUnsupported,
    unreadable: () => ['initial_node_count', 'node_config'],
    inherits: () => ({ location: 'zone', resource_labels: 'default_labels' }),
    // Zero is Terraform's word for unset.
    read: (spec) =>
      withoutPaths(
        withEmptyBlocksSpelledOut(terraform.read(spec)),
        spec.initialNodeCount === 0 ? ['initialNodeCount'] : [],
      ),
    write: (spec) => withTaintValues(withNetworksBlock(spec)),
    askIfNew: ({ location }) =>
      location ? [] : [questionAt('location', "No location is set, so Terraform uses its provider's. Which is that?")],
    excluded: conflicting,
    fromState: (spec) =>
      withoutPaths(spec, [...impliedRanges(spec), ...(spec.deletionPolicy === 'DELETE' ? ['deletionPolicy'] : [])]),
  },
  crossplane: {
    ...crossplane,
    kind: 'Cluster',
    unsupported: clusterUnsupported,
    read: (spec) => withEmptyBlocksSpelledOut(crossplane.read(spec)),
    write: (spec) => withTaintValues(withNetworksBlock(spec)),
    excluded: conflicting,
    renamed: {
      'controlPlaneEndpointsConfig.dnsEndpointConfig.enableK8sCertsViaDns': ['enableK8SCertsViaDns'],
      'controlPlaneEndpointsConfig.dnsEndpointConfig.enableK8sTokensViaDns': ['enableK8STokensViaDns'],
    },
  },
}
