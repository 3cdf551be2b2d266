import { explainOutage } from '@/db/failure'
import { absentReport, type NodeReport } from '@/lib/core/kubernetes'
import { listNodeObjects, type NodeFinder, namedReport } from '@/lib/kubernetes/node-set'
import { type LinkStatus, type Member, writeClusterView } from '@/lib/store/inventory/kubernetes'
import { nextObservationOrder } from '@/lib/store/inventory/order'
import { failureOf } from '../failure'
import { kubernetesOf, lacksAccess, type StoredCluster } from './access'

const JOINING_MS = 15 * 60_000

type Reporter = (member: Member) => NodeReport | null

export const lastWord: Reporter = ({ kubernetes }) => kubernetes && { ...kubernetes, outdated: true }

export function reporterOf(find: NodeFinder): Reporter {
  return (member) => {
    const isNew = member.kubernetes?.readiness === 'joining' && Date.now() - member.createdAt.getTime() < JOINING_MS
    return namedReport(find(member)) ?? absentReport(isNew ? 'joining' : 'missing')
  }
}

export function statusAfter(error: unknown, clusterId: string): LinkStatus {
  return { state: lacksAccess(error) ? 'none' : 'unreachable', reason: failureOf(error, { clusterId }).message }
}

/**
 * Reads a cluster's Node objects into the inventory once. A failure is stored and answered, not thrown. `whenSilent`
 * says what then becomes of a node's report.
 */
export async function readCluster(cluster: StoredCluster, whenSilent = lastWord): Promise<LinkStatus> {
  const order = await nextObservationOrder()
  let status: LinkStatus = { state: 'connected', reason: null }
  let reportOf = whenSilent
  try {
    reportOf = reporterOf(await listNodeObjects(await kubernetesOf(cluster)))
  } catch (error) {
    if (explainOutage(error)) throw error
    status = statusAfter(error, cluster.row.id)
  }
  await writeClusterView(cluster.row, { order, status, reportOf })
  return status
}
