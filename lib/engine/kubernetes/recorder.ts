import { intern } from '@/lib/core/intern'
import { type ClusterNode, finderOf } from '@/lib/kubernetes/node-set'
import { type NodeSums, poolsOf, withdrawSums, writeSums } from '@/lib/store/inventory/capacity'
import { digestOf } from '@/lib/store/inventory/digest'
import { type LinkStatus, membersOf, rosterMark, writeClusterView } from '@/lib/store/inventory/kubernetes'
import { nextObservationOrder } from '@/lib/store/inventory/order'
import type { WatchClaim } from '@/lib/store/inventory/watches'
import { lastWord, reporterOf } from './read'
import { type Mirror, type Roster, sumsOf } from './sums'

const HOUR_MS = 3_600_000

/** Writes what one claim's watches hold to the inventory. Its calls must not overlap. */
export interface Recorder {
  /** Also reads anew which machines and pools the cluster has, so it comes before the first `sums`. */
  nodes(nodes: Map<string, ClusterNode>): Promise<void>
  /** Whether `nodes` would find the inventory as it last did. This one call may overlap the others. */
  isRosterCurrent(): Promise<boolean>
  sums(mirror: Mirror): Promise<void>
  /** The pods cannot be read. */
  noSums(obstacle: string): Promise<void>
  /** The cluster cannot be read. */
  failure(status: LinkStatus): Promise<void>
}

export function openRecorder(watch: WatchClaim): Recorder {
  const { clusterId, accountId, claim } = watch
  const cluster = { id: clusterId, accountId }
  let roster: Roster = { clusterId, members: [], pools: [] }
  let mark: string | null = null
  /** Digests of the sums as last stored, by the id of their node or resource. */
  let stored = new Map<string, string>()
  /** Also the hour, as each needs a row of history however little changes. */
  let storedRest = { causes: '', hour: 0 }
  let storedObstacle: string | null | undefined

  async function noSums(obstacle: string | null): Promise<void> {
    if (obstacle === storedObstacle) return
    await withdrawSums(watch, obstacle)
    storedObstacle = obstacle
    stored = new Map()
  }

  return {
    noSums,
    async nodes(nodes) {
      const order = await nextObservationOrder()
      const before = await rosterMark(clusterId)
      const [members, pools] = await Promise.all([membersOf(clusterId), poolsOf(clusterId)])
      const status = { state: 'connected', reason: null } as const
      const find = finderOf(nodes)
      await writeClusterView(cluster, { order, status, reportOf: reporterOf(find), members, claim })
      const kept = members.map((each) => ({
        id: each.id,
        resourceId: intern(each.resourceId),
        nodeName: find(each)?.name,
      }))
      roster = { clusterId, pools, members: kept }
      // One that is joining turns into a missing one by time alone.
      mark = members.some(({ kubernetes }) => kubernetes?.readiness === 'joining') ? null : before
    },
    isRosterCurrent: async () => mark !== null && mark === (await rosterMark(clusterId)),
    async sums(mirror) {
      const { nodes, resources, pendingCauses } = sumsOf(roster, mirror)
      const present = new Map([...nodes, ...resources].map((sums) => [sums.id, digestOf(sums)]))
      const rest = { causes: JSON.stringify(pendingCauses), hour: Math.floor(Date.now() / HOUR_MS) }
      const isNews = ({ id }: NodeSums): boolean => present.get(id) !== stored.get(id)
      const news = {
        nodes: nodes.filter(isNews),
        resources: rest.hour === storedRest.hour ? resources.filter(isNews) : resources,
        pendingCauses,
      }
      if (news.nodes.length + news.resources.length > 0 || rest.causes !== storedRest.causes)
        await writeSums(watch, news)
      stored = present
      storedRest = rest
      storedObstacle = undefined
    },
    async failure(status) {
      await noSums(null)
      const order = await nextObservationOrder()
      await writeClusterView(cluster, { order, status, reportOf: lastWord, claim })
    },
  }
}
