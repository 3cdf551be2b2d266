import type { LocateRequest, Location } from '@/lib/core/driver'
import { errorAt } from '@/lib/core/problem'
import { didYouMean } from '@/lib/core/words'
import type { Api } from './api/client'
import { hasMachines, type ListedCluster, listClusters, TAGS, tagOf } from './api/clusters'
import type { ClusterSpec } from './specs/cluster-fields'
import { clusterCloudName } from './specs/names'

/** By id, by Alibaba's name, or by the name that it was given here. */
export function matchCluster(clusters: ListedCluster[], wanted: string): ListedCluster | undefined {
  return (
    clusters.find(({ clusterId, name }) => clusterId === wanted || name === wanted) ??
    clusters.find(({ tags }) => tagOf(tags, TAGS.name) === wanted)
  )
}

export async function locate(api: Api, { kind, name, patch, clusters }: LocateRequest): Promise<Location> {
  // A cluster's name is unique in its account, whatever its region.
  if (kind === 'ack-cluster')
    return { scope: '', clusterId: null, cloudName: clusterCloudName(name, patch as ClusterSpec), patch }

  const wanted = patch.cluster_id
  if (typeof wanted !== 'string' || wanted === '') return { problems: [errorAt('cluster_id', 'Required.')] }
  const within = (id: string): Location => ({ scope: id, clusterId: id, patch: { ...patch, cluster_id: id } })
  const known = clusters.find(({ cloudId, cloudName }) => cloudId === wanted || cloudName === wanted)
  if (known) return within(known.cloudId)

  const live = (await listClusters(api)).filter(hasMachines)
  const found = matchCluster(live, wanted)
  if (found) return within(found.clusterId)
  const names = live.map((cluster) => cluster.name)
  return {
    problems: [errorAt('cluster_id', `This account has no cluster ${wanted}.${didYouMean(wanted, names)}`, names)],
  }
}
