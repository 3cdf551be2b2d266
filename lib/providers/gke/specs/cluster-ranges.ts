import { parseCidr } from '@/lib/core/cidr'
import type { PlannedRange } from '@/lib/core/kind'
import { existingRanges, podCapacity, type TakenRange } from '@/lib/core/ranges'

interface Addressing {
  ipAllocationPolicy?: {
    clusterIpv4CidrBlock?: string
    servicesIpv4CidrBlock?: string
    clusterSecondaryRangeName?: string
  }
  privateClusterConfig?: { masterIpv4CidrBlock?: string }
  defaultMaxPodsPerNode?: number
}

/** The size of the pod range that GKE picks by itself. */
const USUAL_POD_PREFIX = 14

export function rangesOf(spec: Addressing, taken: TakenRange[] = []): PlannedRange[] {
  const { ipAllocationPolicy: policy, privateClusterConfig: access, defaultMaxPodsPerNode: perNode = 110 } = spec
  const pods = policy?.clusterIpv4CidrBlock ?? ''
  // A node's block has at least twice as many addresses as it may have pods.
  const nodeMask = 32 - Math.ceil(Math.log2(2 * perNode))
  return [
    ...existingRanges(taken),
    {
      path: 'ipAllocationPolicy.clusterIpv4CidrBlock',
      label: 'Pods',
      cidr: pods,
      proposedPrefix: policy?.clusterSecondaryRangeName ? undefined : USUAL_POD_PREFIX,
      capacity: parseCidr(pods) && podCapacity(pods, nodeMask, perNode),
    },
    { path: 'ipAllocationPolicy.servicesIpv4CidrBlock', label: 'Services', cidr: policy?.servicesIpv4CidrBlock ?? '' },
    {
      path: 'privateClusterConfig.masterIpv4CidrBlock',
      label: 'Control plane',
      cidr: access?.masterIpv4CidrBlock ?? '',
    },
  ]
}
