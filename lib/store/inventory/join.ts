import { and, eq, isNull, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import type { Transaction } from '@/db/client'
import { kubernetesLinks, nodes } from '@/db/schema'
import { absentReport, bestVerdict } from '@/lib/core/kubernetes'
import type { ObservedNode } from '@/lib/core/observation'
import { enqueue } from '../jobs'
import type { JoinedNode } from './nodes'

export type JoinReports = (clusterId: string | undefined, node: ObservedNode) => JoinedNode

/** For giving a provider's nodes what Kubernetes last said of them, so that no read of the cloud undoes that. */
export async function readReports(
  tx: Transaction,
  accountId: string,
  groups: { clusterId: string | undefined; nodes: ObservedNode[] | null }[],
): Promise<JoinReports> {
  const members = groups.flatMap(({ clusterId, nodes }) =>
    clusterId && nodes ? nodes.map(({ cloudId }) => ({ clusterId, cloudId })) : [],
  )
  const clusterIds = [...new Set(members.map(({ clusterId }) => clusterId))]
  const links =
    clusterIds.length > 0
      ? await tx.select().from(kubernetesLinks).where(isAmong(kubernetesLinks.clusterId, clusterIds))
      : []
  const states = new Map<string | undefined, string>(links.map(({ clusterId, state }) => [clusterId, state]))
  const linked = members.filter(({ clusterId }) => states.has(clusterId))
  const cloudIds = sql.param(linked.map(({ cloudId }) => cloudId))
  const stored =
    linked.length > 0
      ? await tx
          .select({ cloudId: nodes.cloudId, report: nodes.kubernetes })
          .from(nodes)
          .where(and(eq(nodes.accountId, accountId), sql`cloud_id = any(${cloudIds}::text[])`, isNull(nodes.goneAt)))
      : []
  const reports = new Map(stored.map(({ cloudId, report }) => [cloudId, report]))
  const isConnected = (clusterId: string | undefined): boolean => states.get(clusterId) === 'connected'
  const grown = linked.flatMap(({ clusterId, cloudId }) =>
    isConnected(clusterId) && !reports.has(cloudId) ? clusterId : [],
  )
  await enqueue(tx, 'kubernetes', grown)

  const newcomer = absentReport('joining')
  return (clusterId, node) => {
    const providerVerdict = { health: node.health, healthSource: node.healthSource, reason: node.reason }
    const report = states.has(clusterId) ? reports.get(node.cloudId) : undefined
    const kubernetes = report ?? (isConnected(clusterId) ? newcomer : null)
    return { ...node, ...bestVerdict(providerVerdict, kubernetes), providerVerdict, kubernetes }
  }
}
