import type { LocateRequest, Location } from '@/lib/core/driver'
import { errorAt, questionAt } from '@/lib/core/problem'
import { listWords } from '@/lib/core/words'
import type { Api } from './api/client'
import { fetchClusters } from './api/clusters'

type Known = { cloudId: string; cloudName: string }

function matching(clusters: Known[], given: string): Known[] {
  const byId = clusters.filter(({ cloudId }) => cloudId === given)
  return byId.length > 0 ? byId : clusters.filter(({ cloudName }) => cloudName === given)
}

export async function locate(api: Api, { kind, patch, clusters }: LocateRequest): Promise<Location> {
  if (kind === 'tke-cluster') return { scope: api.settings.region, clusterId: null, patch }
  const given = patch.cluster_id
  if (typeof given !== 'string' || given === '') return { problems: [errorAt('cluster_id', 'Required.')] }

  const known =
    matching(clusters, given).length === 1
      ? clusters
      : (await fetchClusters(api)).map(({ ClusterId, ClusterName }) => ({
          cloudId: ClusterId,
          cloudName: ClusterName || ClusterId,
        }))
  const [match, ...others] = matching(known, given)
  if (!match) {
    const names = known.map(({ cloudName }) => cloudName)
    const hint = names.length > 0 ? ` It has ${listWords(names)}.` : ''
    return {
      problems: [
        errorAt('cluster_id', `This account has no cluster ${given} in ${api.settings.region}.${hint}`, names),
      ],
    }
  }
  if (others.length > 0) {
    const ids = [match, ...others].map(({ cloudId }) => cloudId)
    return { problems: [questionAt('cluster_id', `Several clusters are named ${given}. Give the id of one.`, ids)] }
  }
  return { scope: match.cloudId, clusterId: match.cloudId, patch: { ...patch, cluster_id: match.cloudId } }
}
