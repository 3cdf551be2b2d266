import type { ObservedResource, Phase } from '@/lib/core/observation'
import { count } from '@/lib/core/words'
import type { Api } from '../api/client'
import { regionOf } from '../api/clusters'
import { type Pool, versionOf, wantedSize, withMetadataOptions } from '../api/pools'
import { latestTask } from '../api/tasks'
import { poolSpecOf } from '../wire/pool'
import type { ClusterNodes } from './nodes'
import { idsOf, isAttached } from './parts'

export const clusterConsoleUrl = ({ isPublicCloud }: Api, clusterId: string): string | undefined =>
  isPublicCloud ? `https://cs.console.aliyun.com/#/k8s/cluster/${clusterId}/v2/info/base` : undefined

const PHASES: Record<string, Phase> = { active: 'ready', initial: 'creating', deleting: 'deleting', failed: 'failed' }

/** A pool that is short of nodes gives no reason itself. Its last failed task does. */
async function shortfallReason(api: Api, clusterId: string, pool: Pool): Promise<string | null> {
  const [present, wanted] = [pool.status?.totalNodes ?? 0, wantedSize(pool)]
  if (pool.status?.state !== 'active' || present >= wanted) return null
  const task = await latestTask(api, clusterId, pool.nodepoolInfo.nodepoolId, 'failed')
  return `It has ${present} of ${count(wanted, 'node')}. ${task?.error?.message ?? ''}`.trim()
}

export async function observePool(
  api: Api,
  clusterId: string,
  pool: Pool,
  members: ClusterNodes | null,
): Promise<ObservedResource> {
  const { nodepoolId, name } = pool.nodepoolInfo
  const nodes = members?.ofPool(nodepoolId) ?? null
  const mayLackNodes = members?.mayLackNodes ?? false
  const attached = idsOf(nodes?.filter(isAttached) ?? []).sort()
  const state = pool.status?.state ?? ''
  const reason = await shortfallReason(api, clusterId, pool)
  return {
    kind: 'ack-node-pool',
    scope: clusterId,
    cloudName: name,
    cloudId: nodepoolId,
    clusterId,
    location: await regionOf(api, clusterId),
    state,
    phase: reason ? 'degraded' : (PHASES[state] ?? 'changing'),
    reason,
    spec: {
      ...poolSpecOf(clusterId, await withMetadataOptions(api, clusterId, pool)),
      ...(attached.length > 0 && { instances: attached }),
    },
    ...((!nodes || mayLackNodes) && { unreadPaths: ['instances'] }),
    wantedNodes: wantedSize(pool),
    nodes,
    mayLackNodes,
    version: versionOf(pool),
    consoleUrl: clusterConsoleUrl(api, clusterId),
    outputs: {
      node_pool_id: nodepoolId,
      scaling_group_id: pool.scalingGroup?.scalingGroupId,
    },
  }
}
