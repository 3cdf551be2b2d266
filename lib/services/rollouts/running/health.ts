import { and, eq, isNull, notInArray } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database } from '@/db/client'
import { accounts, nodes, resources } from '@/db/schema'
import { orGap } from '@/lib/core/cloud-error'
import { sumCounts } from '@/lib/core/health'
import { type HealthVerdict, judgeHealth } from '@/lib/core/rollout/health'
import { observeResource } from '@/lib/engine/observe'
import { stalenessOf } from '@/lib/services/resources/view'
import { announceChange } from '@/lib/store/changes'
import { pendingPodsOf } from '@/lib/store/inventory/capacity'
import { refOf } from '@/lib/store/inventory/resource'
import { type TrackedItem, updateItems } from '../internal'
import { withOneRead } from '../planning/items'

/** In the item's cluster. Null where that is not known, or the cluster itself goes. */
export async function pendingPodsAround({ clusterId, resourceId, action }: TrackedItem): Promise<number | null> {
  const id = clusterId ?? (action === 'delete' ? null : resourceId)
  return id === null ? null : pendingPodsOf(database(), id)
}

const selectResources = (ids: string[]) =>
  database()
    .select({ row: resources, account: accounts, accountId: accounts.id })
    .from(resources)
    .innerJoin(accounts, eq(accounts.id, resources.accountId))
    .where(isAmong(resources.id, ids))

/** Reads these resources into the inventory. Answers the ids of those that could not be read. */
async function readAfresh(ids: string[]): Promise<string[]> {
  const unread = await withOneRead(await selectResources(ids), async ({ row, account }) => {
    const gaps: string[] = []
    await orGap(gaps, row.name, observeResource(account, refOf(row)))
    return gaps.length > 0 ? [row.id] : []
  })
  return unread.flat()
}

async function recordVerdict(item: TrackedItem, verdict: HealthVerdict): Promise<void> {
  const reason = verdict.state === 'passed' ? null : verdict.reason
  const isUnhealthy = verdict.state === 'failed'
  if (reason === item.reason && !isUnhealthy) return
  await updateItems(database(), [item], { reason, isUnhealthy })
  await announceChange(database(), item.accountId)
}

/** Judges each of a wave's changed resources, stores why any does not pass, and answers the worst verdict. */
export async function checkHealth(
  changed: TrackedItem[],
  { readsClouds, reviewedAt }: { readsClouds: boolean; reviewedAt: Date },
): Promise<HealthVerdict['state']> {
  const items = changed.filter(({ checksHealth, action }) => checksHealth && action !== 'orphan' && action !== 'none')
  if (items.length === 0) return 'passed'
  const ids = items.flatMap(({ action, resourceId }) => (action !== 'delete' && resourceId) || [])
  const unread = readsClouds ? await readAfresh(ids) : []
  const { resourceId, name, health, healthSource, reason, healthSince } = nodes
  const [found, ailing] = await Promise.all([
    selectResources(ids),
    database()
      .select({ resourceId, name, health, healthSource, reason, healthSince })
      .from(nodes)
      .where(and(isAmong(resourceId, ids), isNull(nodes.goneAt), notInArray(health, ['healthy', 'stopped']))),
  ])

  const now = Date.now()
  const states = new Set<HealthVerdict['state']>()
  for (const item of items) {
    // A deleted pool has no row here, and leaves only its pods to judge.
    const { row, account } = found.find((each) => each.row.id === item.resourceId) ?? {}
    const isUnknown =
      row && account && (readsClouds ? unread.includes(row.id) || row.staleSince : stalenessOf(account, row).isStale)
    const verdict = judgeHealth({
      phase: row?.goneAt ? 'gone' : isUnknown ? 'unknown' : (row?.phase ?? 'ready'),
      reason: row?.reason ?? null,
      nodes: ailing
        .filter((node) => node.resourceId === item.resourceId)
        .map((node) => ({ ...node, forMs: now - node.healthSince.getTime() })),
      hasHealthyNode: sumCounts(row?.zones ?? []).healthy > 0,
      sinceReviewMs: now - reviewedAt.getTime(),
      pendingPods: { before: item.pendingPods, now: item.pendingPods === null ? null : await pendingPodsAround(item) },
      waitedMs: now - (item.operation?.finishedAt?.getTime() ?? 0),
    })
    await recordVerdict(item, verdict)
    states.add(verdict.state)
  }
  return states.has('failed') ? 'failed' : states.has('waiting') ? 'waiting' : 'passed'
}
