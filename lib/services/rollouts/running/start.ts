import { eq } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database, type Transaction } from '@/db/client'
import { type Account, accounts, approvals, type Plan, plans, type Rollout, type RolloutItem } from '@/db/schema'
import { isCloudError, isPassing } from '@/lib/core/cloud-error'
import { beyondReview } from '@/lib/core/rollout/differences'
import { shapeOf } from '@/lib/core/shape'
import { listWords } from '@/lib/core/words'
import { adoptAsListed } from '@/lib/engine/adopt'
import { observeResource } from '@/lib/engine/observe'
import { atOnceInCluster } from '@/lib/engine/operation/queue'
import { kindOf } from '@/lib/providers/specs'
import type { Caller } from '@/lib/services/caller'
import { isServiceError, ServiceError } from '@/lib/services/errors'
import { insertPlans, preparePlan } from '@/lib/services/plans/making/store'
import { draftAgain } from '@/lib/services/plans/replan'
import { stopManaging } from '@/lib/services/resources/release'
import { callerLeftBy } from '@/lib/services/sessions/caller'
import { announceChange } from '@/lib/store/changes'
import { writeRefusal } from '@/lib/store/guard-rails'
import { findResource, refOf } from '@/lib/store/inventory/resource'
import { type LoadedRollout, mayApply, type TrackedItem, updateItems } from '../internal'
import { reasonOf, withOneRead } from '../planning/items'
import { claimItem } from './claim'
import { pendingPodsAround } from './health'

interface Turn {
  rollout: Rollout
  item: TrackedItem
  caller: Caller
  account: Account
}

/** An item ends this way without an operation. */
type Ending = Pick<RolloutItem, 'state'> & Partial<Pick<RolloutItem, 'reason' | 'planId'>>

async function changeOwnership({ item, caller, account }: Turn): Promise<void> {
  const row = await findResource(database(), item.resourceId ?? '')
  const gone = new ServiceError('stale', 'It no longer exists.')
  if (!row) throw gone
  if (item.ownership === 'adopt' && !row.applied) await observeResource(account, refOf(row))
  const work = async (tx: Transaction): Promise<void> => {
    if (item.ownership === 'release') await stopManaging(tx, caller, account, row.id)
    else if (!(await adoptAsListed(tx, caller, account, row.id))) throw gone
  }
  await claimItem({ item, change: { state: 'succeeded' }, work })
}

/** An item of the first wave has waited for nothing, and a new resource has nothing that could have moved. */
const holdsAsReviewed = (item: TrackedItem, reviewed: Plan): boolean =>
  item.planId === reviewed.id &&
  !reviewed.isPreview &&
  item.needs.length === 0 &&
  (item.wave === 1 || reviewed.action === 'create') &&
  reviewed.expiresAt > new Date()

/** The plan for the resource as it is now, if that stays within the review. */
async function planInTurn({ rollout, caller, account }: Turn, reviewed: Plan): Promise<Plan | Ending> {
  const { skipDrain } = rollout
  const overwrites: string[] = []
  const { subject, draft } = await draftAgain(caller, reviewed, account, { skipDrain, respectsOthers: true }).catch(
    (error: unknown) => {
      if (!isServiceError(error) || error.code !== 'stale' || error.problems.length === 0) throw error
      overwrites.push(
        `overwrite what someone has made of ${listWords(error.problems.map(({ path }) => path))} since the review`,
      )
      return draftAgain(caller, reviewed, account, { skipDrain })
    },
  )
  if (draft.action === 'none' && draft.after && !draft.fileRecord) return { state: 'unchanged' }
  const [plan] = await insertPlans([await preparePlan(caller, subject, draft)], rollout.id)
  if (!plan) throw new Error('The plan was not stored.')
  const beyond = [...overwrites, ...beyondReview(shapeOf(kindOf(plan.kind).schema), reviewed, plan)]
  if (beyond.length === 0) return plan
  const advice = 'Apply its new plan by itself and resume, or skip it.'
  return { state: 'failed', planId: plan.id, reason: `It would now ${listWords(beyond)}. ${advice}` }
}

/** The approval of what was reviewed covers a plan that does no more. */
async function carryApproval(tx: Transaction, reviewed: Plan, plan: Plan): Promise<void> {
  const [approval] = await tx.select().from(approvals).where(eq(approvals.planId, reviewed.id))
  if (approval?.state === 'approved') await tx.insert(approvals).values({ ...approval, planId: plan.id })
}

async function applyItem(turn: Turn, reviewed: Plan): Promise<Ending | undefined> {
  const { rollout, item, caller, account } = turn
  const refusal = reviewed.action === 'none' ? undefined : await writeRefusal(reviewed, caller.id)
  if (refusal) return { state: 'failed', reason: refusal.message }
  const plan = holdsAsReviewed(item, reviewed) ? reviewed : await planInTurn(turn, reviewed)
  if ('state' in plan) return plan
  const pendingPods = item.checksHealth ? await pendingPodsAround(item) : null
  await claimItem({
    item,
    change: { state: 'running', planId: plan.id, pendingPods },
    work: plan === reviewed ? undefined : (tx) => carryApproval(tx, reviewed, plan),
    start: { caller, account, plan, note: rollout.note, fileSet: rollout.fileSet },
  })
}

async function takeTurn(turn: Turn, all: TrackedItem[], reviewed: Plan | undefined): Promise<Ending | undefined> {
  const { item, caller } = turn
  const lacking = all.find(({ position, state }) => item.needs.includes(position) && state === 'skipped')
  if (lacking) return { state: 'skipped', reason: `It needs ${lacking.name}, which was skipped.` }
  if (!mayApply(caller, item))
    return { state: 'failed', reason: `${caller.email} no longer holds the ${item.role} role on the account.` }
  try {
    return reviewed ? await applyItem(turn, reviewed) : void (await changeOwnership(turn))
  } catch (error) {
    // A busy or silent cloud is waited out, as an operation would.
    return { state: isCloudError(error) && isPassing(error) ? 'waiting' : 'failed', reason: reasonOf(error) }
  }
}

/** No more are begun than a cluster takes at once, so that a failure stops those that would have queued behind it. */
function startable(due: TrackedItem[]): TrackedItem[] {
  const laneOf = ({ clusterId, resourceId, position }: TrackedItem): string => clusterId ?? resourceId ?? `${position}`
  const lanes = new Map<string, TrackedItem[]>()
  function admit(item: TrackedItem): boolean {
    const lane = [...(lanes.get(laneOf(item)) ?? []), item]
    if (item.state === 'waiting' && lane.some((each) => lane.length > atOnceInCluster(each))) return false
    lanes.set(laneOf(item), lane)
    return true
  }
  for (const item of due) if (item.state === 'running') admit(item)
  return due.filter((item) => item.state === 'waiting' && admit(item))
}

/** Begins those of a wave's items whose turn has come. True if any has ended already, so that there is more to do. */
export async function startItems({ rollout, items: all }: LoadedRollout, due: TrackedItem[]): Promise<boolean> {
  const items = startable(due)
  if (items.length === 0) return false
  const [caller, owners, reviewed] = await Promise.all([
    callerLeftBy({
      id: rollout.actorId ?? rollout.authorId,
      email: rollout.actorEmail ?? '',
      token: rollout.actorToken,
    }),
    database()
      .select()
      .from(accounts)
      .where(
        isAmong(
          accounts.id,
          items.map(({ accountId }) => accountId),
        ),
      ),
    database()
      .select()
      .from(plans)
      .where(
        isAmong(
          plans.id,
          items.flatMap(({ reviewedPlanId }) => reviewedPlanId ?? []),
        ),
      ),
  ])
  const ended = await withOneRead(items, async (item) => {
    const account = owners.find(({ id }) => id === item.accountId)
    if (!account) return true
    const ending = await takeTurn(
      { rollout, item, caller, account },
      all,
      reviewed.find(({ id }) => id === item.reviewedPlanId),
    )
    if (!ending) return item.ownership !== null
    await updateItems(database(), [item], { reason: null, ...ending }, 'waiting')
    await announceChange(database(), account.id)
    return ending.state !== 'waiting'
  })
  return ended.includes(true)
}
