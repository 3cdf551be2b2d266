import { and, inArray, isNull, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database } from '@/db/client'
import { resources, type Schedule, type SchedulePool, schedulePools } from '@/db/schema'
import type { Confirmation } from '@/lib/core/assess/facts'
import { those } from '@/lib/core/consequences'
import type { Timetable } from '@/lib/core/schedule/timetable'
import { needsApproval } from '@/lib/store/approval-rule'
import { type Caller, visibleTo } from '../caller'
import { costOfPlan } from '../plans/making/cost'
import { draftSleep } from '../plans/making/sleep'
import { requireExisting } from '../plans/making/subject'
import { draftPoolRequest } from '../rollouts/planning/changes'
import { reasonOf, withOneRead } from '../rollouts/planning/items'
import { type SelectedResource, selectResources } from '../rollouts/planning/selection'
import type { PoolSelection } from '../rollouts/views'
import { changeSchedule, type LoadedSchedule, theseMembers } from './internal'
import { knownObstacle } from './preview'

/** All that can be confirmed once for every run. Anything else needs a person each time. */
export const STANDING_PROMPTS: Confirmation[] = [
  {
    id: 'no-drain',
    text: 'Take nodes away without a drain in every run: pods may be stopped whatever their disruption budgets say.',
  },
  { id: 'lose-pods', text: 'Lose, in every run, the pods that no controller will bring back.' },
]

/** A pool that is not included is looked at again after this long, as what stood in its way may have gone. */
const REVIEW_LASTS_MS = 3_600_000

type Review = Pick<SchedulePool, 'reason' | 'prompts' | 'isCostly'>

const skipped = (reason: string): Review => ({ reason, prompts: [], isCostly: false })

/** Plans each of its runs as if it were due now, and stores none of the plans. */
async function reviewPool(author: Caller, { account, row }: SelectedResource, timetable: Timetable): Promise<Review> {
  const obstacle = knownObstacle(author, row, timetable)
  if (obstacle) return skipped(obstacle)
  const existing = await requireExisting(account, row)
  const sized = await Promise.all(
    timetable.sizes.map(({ size }) => draftPoolRequest(existing, { size: { wanted: size } })),
  )
  const drafts = [...those(timetable.sleep && (await draftSleep(existing))), ...sized]
  const asked = drafts.flatMap(({ confirmations }) => confirmations)
  const other = asked.find(({ id }) => !STANDING_PROMPTS.some((prompt) => prompt.id === id))
  if (other) return skipped(`A person would have to confirm each run: ${other.text}`)
  if (sized.some(({ role }) => role !== 'operator')) return skipped('One of its sizes does more than scale it.')
  // A pool that is asleep or small just now has no nodes to take away, but will have.
  const reached = drafts.some(({ effects }) => effects?.nodes?.length) ? null : await existing.survey.reach()
  const ids = [...asked.map(({ id }) => id), ...those(reached && 'obstacle' in reached && 'no-drain')]
  const costs = await Promise.all(sized.map(async (draft) => draft.cost ?? (await costOfPlan(existing, draft))))
  return {
    reason: null,
    prompts: STANDING_PROMPTS.filter(({ id }) => ids.includes(id)),
    isCostly: costs.some((cost) => needsApproval({ ...account, requiresApproval: false }, { cost, sleep: null })),
  }
}

/** Of a list of ids, those that have gone or are out of sight are left out. */
async function matchingPools(author: Caller, { select }: Schedule): Promise<SelectedResource[]> {
  const { ids, ...filters } = select as PoolSelection
  const isPresent = and(
    isAmong(resources.id, ids ?? []),
    visibleTo(author, resources.accountId),
    isNull(resources.goneAt),
  )
  const present = ids && (await database().select({ id: resources.id }).from(resources).where(isPresent))
  const selected = await selectResources(author, present ? { ids: present.map(({ id }) => id) } : filters)
  return selected.filter(({ row }) => !row.goneAt && row.cloudId !== null)
}

/**
 * Proposes the pools that have come to match, and drops those that no longer do once they are awake. Nothing is
 * included by this. Answers the ids of those that match.
 */
export async function reviewMatches(
  author: Caller,
  { schedule, members }: LoadedSchedule,
  { afresh = false } = {},
): Promise<Set<string>> {
  const matching = await matchingPools(author, schedule)
  const ids = new Set(matching.map(({ row }) => row.id))
  const known = new Map(members.map((member) => [member.resourceId, member]))
  const unreviewed = matching.filter(({ row }) => {
    const member = known.get(row.id)
    if (!member) return true
    if (member.state !== 'proposed' && member.state !== 'skipped') return false
    return afresh || Date.now() - member.reviewedAt.getTime() > REVIEW_LASTS_MS
  })
  const leaving = members.filter(
    ({ resourceId, isSleeping, pool }) => !ids.has(resourceId) && (!isSleeping || pool.goneAt),
  )
  if (unreviewed.length + leaving.length === 0) return ids

  const reviews = await withOneRead(unreviewed, async (each) => {
    const review = await reviewPool(author, each, schedule.timetable).catch((error: unknown) =>
      skipped(reasonOf(error)),
    )
    const state = review.reason ? ('skipped' as const) : ('proposed' as const)
    return { scheduleId: schedule.id, resourceId: each.row.id, accountId: each.accountId, state, ...review }
  })
  await changeSchedule(schedule.id, async (tx) => {
    await tx.delete(schedulePools).where(and(theseMembers(schedule.id, leaving), isNull(schedulePools.runDoes)))
    if (reviews.length === 0) return
    await tx
      .insert(schedulePools)
      .values(reviews)
      .onConflictDoUpdate({
        target: [schedulePools.scheduleId, schedulePools.resourceId],
        set: {
          state: sql`excluded.state`,
          reason: sql`excluded.reason`,
          prompts: sql`excluded.prompts`,
          isCostly: sql`excluded.is_costly`,
          reviewedAt: new Date(),
        },
        setWhere: inArray(schedulePools.state, ['proposed', 'skipped']),
      })
  })
  return ids
}
