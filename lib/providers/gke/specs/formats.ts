import type { CloudIdentity, CrossplaneLink, Dialect, KindFormats } from '@/lib/core/formats'
import { isObject, type Json, type Spec, valueAt, withoutPaths, withValueAt } from '@/lib/core/json'
import { questionAt } from '@/lib/core/problem'

const BESIDE = ['deletionPolicy', 'writeConnectionSecretToRef', 'publishConnectionDetailsTo']
const REFERENCES = ['cluster', 'nodeConfig.serviceAccount'].flatMap((path) => [`${path}Ref`, `${path}Selector`])

const crossplane = { groups: ['container.gcp.upbound.io', 'container.gcp.m.upbound.io'], beside: BESIDE }

const terraform = {
  source: 'hashicorp/google',
  names: ['name'],
  snakeCase: true,
  absent: [...BESIDE, ...REFERENCES],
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
const withTaintValues: Dialect['write'] = (spec) => {
  const taints = valueAt(spec, 'nodeConfig.taint')
  if (!Array.isArray(taints)) return spec
  const filled = taints.map((taint): Json => (isObject(taint) ? { ...taint, value: taint.value ?? '' } : taint))
  return withValueAt(spec, 'nodeConfig.taint', filled)
}

/** Of each pair of arguments that exclude each other, a state holds both. */
function poolFromState(spec: Spec): Spec {
  const at = (path: string): Json | undefined => valueAt(spec, path)
  const isBlueGreen = at('upgradeSettings.strategy') === 'BLUE_GREEN'
  const rollout = 'upgradeSettings.blueGreenSettings.standardRolloutPolicy'
  const filledIn: Record<string, unknown> = {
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
    'networkConfig.podIpv4CidrBlock': !at('networkConfig.createPodRange'),
    'nodeConfig.kubeletConfig.podPidsLimit': !at('nodeConfig.kubeletConfig.podPidsLimit'),
  }
  return withoutPaths(
    spec,
    Object.keys(filledIn).filter((path) => filledIn[path]),
  )
}

export const poolFormats: KindFormats = {
  terraform: {
    ...terraform,
    type: 'google_container_node_pool',
    write: withTaintValues,
    unreadable: ['initial_node_count'],
    fromState: poolFromState,
  },
  crossplane: { ...crossplane, kind: 'NodePool', links: [cluster, serviceAccount], write: withTaintValues },
}

export const clusterFormats: KindFormats = {
  terraform: {
    ...terraform,
    type: 'google_container_cluster',
    unreadable: ['initial_node_count', 'node_config'],
    // Zero is Terraform's word for unset.
    read: (spec) => withoutPaths(spec, spec.initialNodeCount === 0 ? ['initialNodeCount'] : []),
    review: ({ location }) =>
      location ? [] : [questionAt('location', "No location is set, so Terraform uses its provider's. Which is that?")],
    fromState(spec) {
      const ranges = {
        clusterSecondaryRangeName: 'clusterIpv4CidrBlock',
        servicesSecondaryRangeName: 'servicesIpv4CidrBlock',
      }
      const named = Object.entries(ranges).filter(([name]) => valueAt(spec, `ipAllocationPolicy.${name}`))
      return withoutPaths(
        spec,
        named.map(([, range]) => `ipAllocationPolicy.${range}`),
      )
    },
  },
  crossplane: { ...crossplane, kind: 'Cluster' },
}
