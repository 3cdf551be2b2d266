import { addressAt, collide, isPrivate, prefixOf } from '../kit/ranges'
import { invalid } from './errors'
import { REGIONS, subnetRange } from './offer'
import { type Cloud, poolsOf } from './state'

/** Where GKE looks for a range that is left to it. Only a very large fleet gets as far as the last. */
const SPACES = ['10.96.0.0/11', '10.192.0.0/10', '240.0.0.0/4']

export function takenIn(cloud: Cloud, network: string): string[] {
  const ofClusters = cloud.clusters
    .values()
    .filter(({ api }) => api.network === network)
    .flatMap(({ path, api }) => {
      const { clusterIpv4CidrBlock: pods, servicesIpv4CidrBlock: services } = api.ipAllocationPolicy
      const ofPools = poolsOf(cloud, path).map((pool) => pool.api.networkConfig.podIpv4CidrBlock)
      return [
        pods,
        services && isPrivate(services) ? services : undefined,
        api.privateClusterConfig?.masterIpv4CidrBlock,
        ...ofPools,
      ]
    })
  return [
    ...Object.keys(REGIONS).map((region) => subnetRange(network, region)),
    ...new Set(ofClusters.flatMap((range) => range ?? [])),
  ]
}

function freeRange(taken: string[], prefix: number): string {
  for (const space of SPACES) {
    for (let index = 0; index + 1 <= 2 ** (prefix - prefixOf(space)); index += 1) {
      const range = `${addressAt(space, index * 2 ** (32 - prefix))}/${prefix}`
      if (!taken.some((other) => collide(other, range))) return range
    }
  }
  throw invalid(`The network does not have an available range of size /${prefix}.`)
}

/** The range that was asked for or, for a size alone such as `/14`, a free one. It joins `taken`. */
export function claimRange(taken: string[], wanted: string): string {
  const range = wanted.startsWith('/') ? freeRange(taken, prefixOf(wanted)) : wanted
  const rival = taken.find((other) => collide(other, range))
  if (rival) throw invalid(`Requested CIDR ${range} is not available in the network: it conflicts with ${rival}.`)
  taken.push(range)
  return range
}
