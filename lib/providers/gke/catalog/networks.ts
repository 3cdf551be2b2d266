import { isPrivate } from '@/lib/core/cidr'
import type { Choice } from '@/lib/core/kind'
import type { TakenRange } from '@/lib/core/ranges'
import { listClusters } from '../api/container'
import type { Cluster, Google } from '../api/google'
import { networkSpelling } from '../wire/cluster'
import { listSubnets } from './offer'

function rangesOfCluster({ name, ipAllocationPolicy: policy, privateClusterConfig: access }: Cluster): TakenRange[] {
  const services = policy?.servicesIpv4CidrBlock ?? ''
  return [
    { label: `Pods of cluster ${name}`, cidr: policy?.clusterIpv4CidrBlock ?? '' },
    // Clusters may share the public range that Google sets aside for Services.
    { label: `Services of cluster ${name}`, cidr: isPrivate(services) ? services : '' },
    { label: `Control plane of cluster ${name}`, cidr: access?.masterIpv4CidrBlock ?? '' },
  ].filter(({ cidr }) => cidr !== '')
}

/** Each with the ranges that are taken in it, for the address planner. */
export async function networks(google: Google): Promise<Choice[]> {
  const [subnets, { clusters }] = await Promise.all([listSubnets(google), listClusters(google)])
  const spell = (path?: string | null): string | undefined => networkSpelling(path ?? '', google.project)
  return [...new Set(subnets.flatMap(({ network }) => spell(network) ?? []))].map((value) => {
    const ofSubnets = subnets
      .filter(({ network }) => spell(network) === value)
      .map(({ subnetwork, range }) => ({
        label: `Subnet ${subnetwork.replace(/^.*regions\/(.*)\/subnetworks\/(.*)$/, '$2 in $1')}`,
        cidr: range,
      }))
    const ofClusters = clusters
      .filter((cluster) => spell(cluster.networkConfig?.network ?? cluster.network) === value)
      .flatMap(rangesOfCluster)
    return { value, facts: { taken: [...ofSubnets, ...ofClusters] } }
  })
}
