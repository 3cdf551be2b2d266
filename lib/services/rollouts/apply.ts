import { isAmong } from '@/db/among'
import { resources } from '@/db/schema'
import { errorAt } from '@/lib/core/problem'
import { changeAccount } from '@/lib/store/changes'
import { knownStaleReason } from '../approvals/staleness'
import type { Caller } from '../caller'
import { refuseBlocking, refusedByRail, ServiceError } from '../errors'
import { parseInput } from '../input'
import { startOperations } from '../plans/start'
import { askForApproval } from './decide'
import { getRollout, waitForRollout } from './get'
import { auditRollout, changeRollout, type LoadedRollout, mayApply, rolloutToSteer, updateRollout } from './internal'
import { advanceRollout } from './running/advance'
import { promptsOf, type ReviewedItem, reviewedItems, standingOf, stillToApply } from './standing'
import { endRollout, setRunning } from './steer'
import { EXPIRED_ROLLOUT } from './view'
import { type RolloutApplyInput, type RolloutView, rolloutApplyInput } from './views'

const stale = (reason: string): ServiceError => new ServiceError('stale', `${reason} Plan the rollout again.`)

/** As far as the inventory tells. Each item is also read afresh just before its first write. */
async function refuseStale(items: ReviewedItem[]): Promise<void> {
  const checked = items.filter(
    ({ state, plan }) => plan && (state === 'waiting' || plan.fileRecord) && state !== 'skipped',
  )
  const reasons = await Promise.all(
    checked.map(
      ({ plan, operation }) => plan && !operation && (plan.after || plan.action !== 'none') && knownStaleReason(plan),
    ),
  )
  const reason = reasons.find(Boolean)
  if (reason) throw stale(reason)
}

async function refuseUnready(
  caller: Caller,
  loaded: LoadedRollout,
  items: ReviewedItem[],
  confirm: string[],
): Promise<void> {
  const { rollout } = loaded
  if (rollout.expiresAt < new Date()) throw stale(EXPIRED_ROLLOUT)
  const { refusal, unapproved } = await standingOf(caller, items)
  if (refusal) throw refusedByRail(refusal, refusal.accountId)
  const missing = promptsOf(stillToApply(items)).filter(({ id }) => !confirm.includes(id))
  refuseBlocking(missing.map(({ id, text }) => errorAt('confirm', `${text} Confirm with "${id}".`, [id])))
  await refuseStale(items)
  if (unapproved.length === 0) return
  await askForApproval(caller, rollout.id, unapproved)
  const url = `${process.env.NODEYARD_URL ?? ''}/rollouts/${rollout.id}`
  const message = `A second person must approve this rollout. It now waits for them at ${url}`
  throw new ServiceError('needs-approval', message, [], { rolloutId: rollout.id })
}

/** What the files say of resources that they leave unchanged, and that these are the files which hold them. */
async function recordFiles(caller: Caller, { rollout }: LoadedRollout, items: ReviewedItem[]): Promise<void> {
  const { fileSet, note } = rollout
  if (fileSet === null) return
  for (const account of new Set(items.map((item) => item.account))) {
    const own = items.filter((item) => item.account === account && mayApply(caller, item))
    await changeAccount(account.id, async (tx) => {
      for (const { state, plan } of own)
        if (state === 'unchanged' && plan?.fileRecord) await startOperations(tx, [{ caller, account, plan, note }])
      await tx
        .update(resources)
        .set({ fileSet })
        .where(
          isAmong(
            resources.id,
            own.flatMap(({ resourceId }) => resourceId ?? []),
          ),
        )
    })
  }
}

/** Applying it again changes nothing. With `deadline`, it answers as `waitForRollout` does. */
export async function applyRollout(
  caller: Caller,
  id: string,
  input: RolloutApplyInput = {},
  deadline?: AbortSignal,
): Promise<RolloutView> {
  const loaded = await rolloutToSteer(caller, id)
  const { confirm, note = loaded.rollout.note } = parseInput(rolloutApplyInput, input)
  const { state, appliedAt } = loaded.rollout
  if (state === 'cancelled' && !appliedAt)
    throw new ServiceError('conflict', 'This rollout has been cancelled. Plan it again.')
  if (state === 'planned') await begin(caller, { ...loaded, rollout: { ...loaded.rollout, note } }, confirm)
  return deadline ? waitForRollout(caller, id, deadline) : getRollout(caller, id)
}

async function begin(caller: Caller, loaded: LoadedRollout, confirm: string[]): Promise<void> {
  const { id, note, undoOf } = loaded.rollout
  const items = await reviewedItems(caller, loaded)
  await refuseUnready(caller, loaded, items, confirm)
  if (undoOf) await endRollout(caller, undoOf, `${caller.email} has applied its undoing.`)
  await recordFiles(caller, loaded, items)
  await changeRollout(id, async (tx, { rollout }) => {
    if (rollout.state !== 'planned') return
    await updateRollout(tx, id, { note, appliedAt: new Date() })
    await setRunning(tx, caller, id)
    await auditRollout(tx, caller, { ...loaded, items }, { action: 'rollout.apply' })
  })
  // Here and not in a worker, so that the answer names the first wave's operations.
  await advanceRollout(id)
}
