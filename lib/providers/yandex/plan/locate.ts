import type { LocateRequest, Location } from '@/lib/core/driver'
import { errorAt } from '@/lib/core/problem'
import { didYouMean } from '@/lib/core/words'
import type { Api } from '../api'
import { clusterKind } from '../specs/cluster'

export async function locate(api: Api, { kind, patch, clusters }: LocateRequest): Promise<Location> {
  if (kind === clusterKind.id) return { scope: '', clusterId: null, patch }
  const wanted = patch.cluster_id
  if (typeof wanted !== 'string' || wanted === '') return { problems: [errorAt('cluster_id', 'Required.')] }

  const known = clusters.map(({ cloudId, cloudName }) => ({ id: cloudId, name: cloudName }))
  const match = (list: typeof known) => list.find(({ id }) => id === wanted) ?? list.find(({ name }) => name === wanted)
  const candidates = match(known) ? known : await api.all('Cluster', 'list', { folderId: api.folderId })
  const cluster = match(candidates)
  if (cluster) return { scope: cluster.id, clusterId: cluster.id, patch: { ...patch, cluster_id: cluster.id } }
  const names = candidates.map(({ id, name }) => name || id)
  return {
    problems: [errorAt('cluster_id', `The folder has no cluster ${wanted}.${didYouMean(wanted, names)}`, names)],
  }
}
