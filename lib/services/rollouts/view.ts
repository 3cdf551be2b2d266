import { and, eq, isNotNull, isNull, ne, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database } from '@/db/client'
import { accounts, operations, type Plan, plans, type Rollout, resources, steps } from '@/db/schema'
import { summariseChanges } from '@/lib/core/change-summary'
import { API_ACTION_OF } from '@/lib/core/operation'
import { costOfPlans } from '@/lib/core/plan-cost'
import { countDestroyed, countDetached, countRolled } from '@/lib/core/plan-effects'
import { ITEM_STATES, type ItemState, isOpen } from '@/lib/core/rollout/rollout'
import { describeWindow, isWithinWindow } from '@/lib/core/rollout/window'
import { shapeOf } from '@/lib/core/shape'
import { listWords } from '@/lib/core/words'
import { kindOf } from '@/lib/providers/specs'
import { isAuthor } from '../approvals/internal'
import { type Caller, visibleTo } from '../caller'
import { maskedChanges } from '../plans/view'
import { failureReason, itemsAtStake, type LoadedRollout, mayApply } from './internal'
import { promptsOf, type ReviewedItem, reviewedItems, type Standing, standingOf, stillToApply } from './standing'
import type { RolloutItemView, RolloutSummary, RolloutView } from './views'

export const EXPIRED_ROLLOUT = 'This rollout is more than a day old.'

export function summariseRollout(rollout: Rollout, states: ItemState[]): RolloutSummary {
  const counts = ITEM_STATES.map((state) => [state, states.filter((each) => each === state).length])
  return {
    id: rollout.id,
    title: rollout.title,
    state: rollout.state,
    counts: Object.fromEntries(counts),
    note: rollout.note,
    author: rollout.authorEmail,
    appliedBy: rollout.actorEmail,
    createdAt: rollout.createdAt.toISOString(),
    appliedAt: rollout.appliedAt?.toISOString() ?? null,
    stoppedAt: rollout.stoppedAt?.toISOString() ?? null,
  }
}

/** By the id of each running item's operation. */
async function activitiesOf(items: ReviewedItem[]): Promise<Map<string, string>> {
  const ids = items.flatMap(({ state, operation }) => (state === 'running' && operation ? operation.id : []))
  if (ids.length === 0) return new Map()
  const rows = await database()
    .selectDistinctOn([steps.operationId], {
      id: steps.operationId,
      state: operations.state,
      title: sql<string>`${plans.steps} -> ${steps.position} ->> 'title'`,
      waitingFor: steps.waitingFor,
      progress: steps.progress,
    })
    .from(steps)
    .innerJoin(operations, eq(operations.id, steps.operationId))
    .innerJoin(plans, eq(plans.id, operations.planId))
    .where(and(isAmong(steps.operationId, ids), ne(steps.state, 'done')))
    .orderBy(steps.operationId, steps.position)
  return new Map(
    rows.map(({ id, state, title, waitingFor, progress }) => {
      const counted = progress && `${progress.done} of ${progress.total} ${progress.unit}`
      return [id, state === 'queued' ? 'Queued' : [title, counted, waitingFor].filter(Boolean).join(': ')]
    }),
  )
}

/** By the id of each item's resource. */
async function clustersOf(items: ReviewedItem[]): Promise<Map<string, RolloutItemView['cluster']>> {
  const { rows } = await database().execute<{ member: string; id: string; name: string }>(sql`
    select r.id as member, c.id, c.name from resources r join resources c on c.id = r.cluster_id
    where ${isAmong(
      sql`r.id`,
      items.flatMap(({ resourceId }) => resourceId ?? []),
    )}`)
  return new Map(rows.map(({ member, ...cluster }) => [member, cluster]))
}

const lacksSize = ({ isPreview, action, nodesAfter }: Plan): boolean =>
  isPreview && action === 'create' && nodesAfter === 0

function viewItem(item: ReviewedItem): Omit<RolloutItemView, 'activity' | 'cluster'> {
  const { position, resourceId, name, kind, wave, state, plan, ownership } = item
  const changes = plan && plan.action !== 'create' ? maskedChanges(plan) : []
  const { schema, pool } = kindOf(kind)
  // `nodes` says it as a total.
  const told = changes.filter(({ path }) => path !== pool?.sizeField.path || plan?.nodesBefore === plan?.nodesAfter)
  return {
    ...{ position, resourceId, name, kind, wave, state },
    account: item.accountName,
    reason: state === 'failed' ? failureReason(item) : state === 'running' ? null : item.reason,
    action: ownership ?? API_ACTION_OF[plan?.action ?? 'none'],
    summary: summariseChanges(shapeOf(schema), told) || (plan?.verb && plan.title) || null,
    changes,
    consequences: plan?.consequences ?? [],
    warnings: plan?.warnings ?? [],
    nodes: plan && !lacksSize(plan) ? { before: plan.nodesBefore, after: plan.nodesAfter } : null,
    destroys: countDestroyed(plan?.effects ?? {}),
    cost: plan?.cost?.currency ? plan.cost : null,
    isPreview: plan?.isPreview ?? false,
    planId: item.planId ?? item.reviewedPlanId,
    operationId: item.operation?.id ?? null,
  }
}

function totalsOf(items: ReviewedItem[]): RolloutView['totals'] {
  const working = items.filter(({ state }) => state !== 'skipped' && state !== 'unchanged')
  const all = working.flatMap(({ plan }) => plan ?? [])
  // The deletion of a cluster counts the nodes of its pools already.
  const deleted = new Set(all.flatMap(({ action, resourceId }) => (action === 'delete' ? resourceId : [])))
  const counted = all.filter(({ clusterId }) => clusterId === null || !deleted.has(clusterId))
  const sum = (measure: (plan: Plan) => number): number => counted.reduce((total, plan) => total + measure(plan), 0)
  return {
    resources: new Set(working.map(({ resourceId, position }) => resourceId ?? position)).size,
    nodesAdded: sum(({ nodesBefore, nodesAfter }) => Math.max(0, nodesAfter - nodesBefore)),
    unsized: all.filter(lacksSize).length,
    nodesRolled: sum(({ effects }) => countRolled(effects)),
    nodesDestroyed: sum(({ effects }) => countDestroyed(effects).nodes),
    nodesDetached: sum(({ effects }) => countDetached(effects)),
    disksDestroyed: sum(({ effects }) => countDestroyed(effects).disks),
  }
}

function waitingFor({ state, wave, waves, soakUntil }: Rollout, items: ReviewedItem[]): string | null {
  if (state !== 'running') return null
  const own = items.filter((item) => item.wave === wave)
  const running = own.filter((item) => item.state === 'running').map(({ name }) => name)
  if (running.length > 0) return `the work on ${listWords(running, 'and', 3)}`
  if (waves.window && own.some((item) => item.state === 'waiting') && !isWithinWindow(waves.window, new Date()))
    return `its window, ${describeWindow(waves.window)}`
  const checked = own.find((item) => item.state === 'succeeded' && item.reason)
  if (checked) return `the health of ${checked.name}: ${checked.reason}`
  return soakUntil ? 'the end of its soak' : null
}

function reasonOf({ state, reason }: Rollout, items: ReviewedItem[]): string | null {
  const failed = state === 'halted' ? items.find((item) => item.state === 'failed') : undefined
  return failed ? `${failed.name}: ${failureReason(failed)}` : reason
}

function approvalOf(caller: Caller, items: ReviewedItem[], { unapproved }: Standing): RolloutView['approval'] {
  const approvers = items.flatMap(({ approval }) => (approval?.state === 'approved' && approval.deciderEmail) || [])
  if (unapproved.length + approvers.length === 0) return null
  return {
    missing: unapproved.length,
    approvable: unapproved.filter((item) => mayApply(caller, item) && !isAuthor(caller, item.plan)).length,
    isRequested: unapproved.every(({ approval }) => approval !== null),
    approvers: [...new Set(approvers)],
  }
}

async function droppedOf(caller: Caller, { droppedIds }: Rollout): Promise<RolloutView['dropped']> {
  if (droppedIds.length === 0) return []
  const { id, name, kind, applied, goneAt, accountId } = resources
  return database()
    .select({ id, name, kind, account: accounts.name })
    .from(resources)
    .innerJoin(accounts, eq(accounts.id, accountId))
    .where(and(isAmong(id, droppedIds), isNotNull(applied), isNull(goneAt), visibleTo(caller, accountId)))
    .orderBy(name)
}

export async function viewRollout(caller: Caller, loaded: LoadedRollout): Promise<RolloutView> {
  const { rollout } = loaded
  const items = await reviewedItems(caller, loaded)
  // While it runs, each item meets the guard rails in its own turn.
  const awaitsPerson = isOpen(rollout.state) && rollout.state !== 'running'
  const [standing, activities, clusters, dropped] = await Promise.all([
    standingOf(caller, awaitsPerson ? items : []),
    activitiesOf(items),
    clustersOf(items),
    droppedOf(caller, rollout),
  ])
  const hasExpired = rollout.state === 'planned' && rollout.expiresAt < new Date()
  const refusal = hasExpired ? { code: 'stale' as const, message: EXPIRED_ROLLOUT } : standing.refusal
  const prompts = promptsOf(stillToApply(items))
  return {
    ...summariseRollout(
      rollout,
      items.map(({ state }) => state),
    ),
    reason: reasonOf(rollout, items),
    waves: rollout.waves,
    wave: rollout.wave,
    waitingFor: waitingFor(rollout, items),
    soakUntil: rollout.soakUntil?.toISOString() ?? null,
    totals: totalsOf(items),
    cost: costOfPlans(items.flatMap(({ state, plan }) => (state !== 'skipped' && state !== 'unchanged' && plan) || [])),
    confirmations: prompts.map(({ id }) => id),
    prompts,
    refusal: refusal?.message ?? null,
    refusalCode: refusal?.code ?? null,
    approval: approvalOf(caller, items, standing),
    canSteer: itemsAtStake(loaded.items).every((item) => mayApply(caller, item)),
    undoOf: rollout.undoOf,
    dropped,
    expiresAt: rollout.expiresAt.toISOString(),
    items: items.map((item) => ({
      ...viewItem(item),
      cluster: clusters.get(item.resourceId ?? '') ?? null,
      activity: activities.get(item.operation?.id ?? '') ?? null,
    })),
  }
}
