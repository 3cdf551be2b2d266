import { and, eq, gt, isNull, not, notInArray, or } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database } from '@/db/client'
import { type Account, type Operation, operations, type Plan, plans, type Resource, resources } from '@/db/schema'
import { those, warning } from '@/lib/core/consequences'
import { countDestroyed } from '@/lib/core/plan-effects'
import { reverseChanges } from '@/lib/core/rollout/reversal'
import type { Ownership } from '@/lib/core/rollout/rollout'
import { count, listWords } from '@/lib/core/words'
import { findResource } from '@/lib/store/inventory/resource'
import { type Caller, requireRole, roleOn } from '../caller'
import { ServiceError } from '../errors'
import { parseInput } from '../input'
import { runFor } from '../operations/internal'
import { draftChange } from '../plans/making/change'
import { draftRemoval } from '../plans/making/deletion'
import { draftSleep, draftWake } from '../plans/making/sleep'
import { requireExisting } from '../plans/making/subject'
import { wakingOf } from '../plans/making/while-asleep'
import { rolloutToSteer } from './internal'
import { type ItemDraft, type ItemWork, itemOf, orSkipped, withOneRead } from './planning/items'
import { orderByNeed } from './planning/order'
import { type SelectedResource, selectResources } from './planning/selection'
import { storeRollout } from './planning/store'
import { type RolloutView, type UndoInput, undoInput } from './views'

/** What was done to one resource. An adoption or a release has no operation. */
type Done = SelectedResource & { ownership?: Ownership | null; run?: { plan: Plan; operation: Operation } }

interface Undoing {
  skipDrain: boolean
  /** The plans that are being undone. */
  planIds: string[]
}

/** Whatever has been done to a new resource since, or put into a new cluster, would go with it. */
async function laterUse(row: Resource, operation: Operation, { planIds }: Undoing): Promise<string | undefined> {
  const [later] = await database()
    .select({ title: plans.title })
    .from(operations)
    .innerJoin(plans, eq(plans.id, operations.planId))
    .innerJoin(resources, eq(resources.id, operations.resourceId))
    .where(
      and(
        or(eq(resources.id, row.id), eq(resources.clusterId, row.id)),
        isNull(resources.goneAt),
        gt(operations.position, operation.position),
        notInArray(plans.action, ['none', 'verb']),
        not(isAmong(plans.id, planIds)),
      ),
    )
    .limit(1)
  if (later) return `"${later.title}" has been applied since`
  const isLater = and(
    eq(resources.clusterId, row.id),
    isNull(resources.goneAt),
    isNull(resources.applied),
    gt(resources.createdAt, operation.finishedAt ?? new Date()),
  )
  const [stranger] = await database().select({ name: resources.name }).from(resources).where(isLater).limit(1)
  if (stranger) return `${stranger.name} has been added to it since`
  return (await findResource(database(), row.id))?.driftSince ? 'It has been changed outside Nodeyard since' : undefined
}

async function undoCreation(
  account: Account,
  row: Resource,
  operation: Operation,
  undoing: Undoing,
): Promise<ItemWork> {
  if (row.goneAt) return { unchanged: true }
  const removal = await draftRemoval(account, row, undoing.skipDrain)
  const use = await laterUse(row, operation, undoing)
  return use ? { skipped: `${use}, so it is left alone. Delete it from its page if it should go.` } : removal
}

async function undoChange(account: Account, row: Resource, plan: Plan, { skipDrain }: Undoing): Promise<ItemWork> {
  const existing = { ...(await requireExisting(account, row)), skipDrain }
  const changes = [...plan.changes, ...(plan.sleep?.deferred ?? [])]
  const { patch, kept, irreversible } = reverseChanges(existing.kind, changes, wakingOf(existing).spec)
  const { nodes, disks } = countDestroyed(plan.effects)
  const lost = those(nodes > 0 && count(nodes, 'node'), disks > 0 && count(disks, 'disk'))
  const limits = those(
    irreversible.length > 0 && `The change of ${listWords(irreversible)} cannot be reversed.`,
    kept.length > 0 && `Someone has changed ${listWords(kept)} since, which is left alone.`,
  )
  const draft = await draftChange(existing, patch, {})
  if (draft.action === 'none' && limits.length > 0) return { skipped: limits.join(' ') }
  const notes = [...limits, ...those(lost.length > 0 && `What was destroyed does not come back: ${listWords(lost)}.`)]
  return { subject: existing, draft: { ...draft, consequences: [...notes.map(warning), ...draft.consequences] } }
}

async function reverse(caller: Caller, { account, row, ownership, run }: Done, undoing: Undoing): Promise<ItemWork> {
  requireRole(caller, account.id, run?.plan.role ?? 'editor', 'resource')
  const adoption: ItemWork = row.goneAt || row.applied ? { unchanged: true } : { ownership: 'adopt' }
  if (ownership === 'release') return adoption
  if (!run) return row.applied ? { ownership: 'release' } : { unchanged: true }
  const { plan, operation } = run
  if (!operation.finishedAt) return { skipped: 'Its operation has not ended.' }
  if (plan.sleep && plan.sleep.does !== 'edit') {
    const existing = { ...(await requireExisting(account, row)), skipDrain: undoing.skipDrain }
    return { subject: existing, draft: await (plan.sleep.does === 'sleep' ? draftWake : draftSleep)(existing) }
  }
  switch (plan.action) {
    case 'create':
      return undoCreation(account, row, operation, undoing)
    case 'update':
    case 'replace':
      return undoChange(account, row, plan, undoing)
    case 'orphan':
      return adoption
    case 'none':
      return { unchanged: true }
    case 'delete':
      return { skipped: 'A deletion cannot be reversed: its nodes and disks are gone.' }
    default:
      return { skipped: `"${plan.title}" cannot be reversed.` }
  }
}

async function reverseAll(caller: Caller, done: Done[], skipDrain: boolean): Promise<ItemDraft[]> {
  const undoing = { skipDrain, planIds: done.flatMap(({ run }) => run?.plan.id ?? []) }
  const items = await withOneRead(done, async (each) => {
    const work = await orSkipped(reverse(caller, each, undoing))
    return { ...itemOf(each.account, each.row, work), isStaged: 'draft' in work }
  })
  orderByNeed(items)
  // A pool that is left alone must not go with its cluster.
  for (const { row } of done.filter((_each, index) => 'skipped' in (items[index]?.work ?? {}))) {
    const cluster = items.find(
      ({ resourceId, work }) => resourceId === row.clusterId && 'draft' in work && work.draft.action === 'delete',
    )
    if (cluster) cluster.work = { skipped: `It holds ${row.name}, which is left alone.` }
  }
  return items
}

/** Plans the reverse of what a rollout has done, latest first. Applying that cancels whatever the rollout has left. */
export async function undoRollout(caller: Caller, id: string, input: UndoInput = {}): Promise<RolloutView> {
  const { rollout, items } = await rolloutToSteer(caller, id)
  const { skipDrain = false, waves, note } = parseInput(undoInput, input)
  if (rollout.state === 'running')
    throw new ServiceError('conflict', 'Pause or cancel this rollout before you undo it.')
  const begun = items
    .filter(
      ({ wave, state, operation, ownership }) =>
        wave !== null && (operation?.startedAt || (ownership && state === 'succeeded')),
    )
    .filter(({ accountId }) => roleOn(caller, accountId))
    .sort((a, b) => (b.wave ?? 0) - (a.wave ?? 0))
  if (begun.length === 0)
    throw new ServiceError('conflict', 'This rollout has changed nothing, so there is nothing to undo.')

  const [selected, runs] = await Promise.all([
    selectResources(caller, { ids: begun.flatMap(({ resourceId }) => resourceId ?? []) }),
    database()
      .select({ plan: plans, operation: operations })
      .from(operations)
      .innerJoin(plans, eq(plans.id, operations.planId))
      .where(
        isAmong(
          operations.id,
          begun.flatMap(({ operation }) => operation?.id ?? []),
        ),
      ),
  ])
  const done = begun.flatMap(({ resourceId, operation, ownership }): Done[] => {
    const resource = selected.find(({ row }) => row.id === resourceId)
    return resource ? [{ ...resource, ownership, run: runs.find((run) => run.operation.id === operation?.id) }] : []
  })
  const { first, size, soakSeconds } = rollout.waves
  return storeRollout(caller, {
    title: `Undo: ${rollout.title}`,
    items: await reverseAll(caller, done, skipDrain),
    waves: waves ?? { first, size, soakSeconds },
    undoOf: rollout.id,
    skipDrain,
    note,
  })
}

/** Plans the reverse of one operation, as a rollout of one item. */
export async function undoOperation(caller: Caller, id: string, input: UndoInput = {}): Promise<RolloutView> {
  const { plan, operation } = await runFor(caller, id)
  const { skipDrain = false, ...options } = parseInput(undoInput, input)
  const selected = await selectResources(caller, { ids: [operation.resourceId] })
  const items = await reverseAll(
    caller,
    selected.map((each) => ({ ...each, run: { plan, operation } })),
    skipDrain,
  )
  return storeRollout(caller, { ...options, skipDrain, items, title: `Undo: ${plan.title}` })
}
