import { and, inArray } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database, type Transaction } from '@/db/client'
import { approvals } from '@/db/schema'
import { errorAt } from '@/lib/core/problem'
import { isOpen, type RolloutState } from '@/lib/core/rollout/rollout'
import { enqueue } from '@/lib/store/jobs'
import type { Caller } from '../caller'
import { invalid, isServiceError, refusedByRail, ServiceError } from '../errors'
import { parseInput } from '../input'
import { cancelOperation } from '../operations/cancel'
import { retryOperation } from '../operations/retry'
import { tokenOf } from '../sessions/caller'
import { askForApproval } from './decide'
import { getRollout } from './get'
import {
  auditRollout,
  changeRollout,
  failureReason,
  itemsAtStake,
  type LoadedRollout,
  rolloutToSteer,
  type TrackedItem,
  updateItems,
  updateRollout,
} from './internal'
import { advanceRollout } from './running/advance'
import { reviewedItems, standingOf } from './standing'
import { type RolloutView, type SkipInput, skipInput } from './views'

/** Should the caller's process die before it has begun the next items, a worker does after this long. */
const TAKE_OVER_MS = 2000

const wrongState = (state: RolloutState, verb: string): ServiceError =>
  new ServiceError(
    'conflict',
    `This rollout ${isOpen(state) ? 'is' : 'has ended as'} ${state}, so it cannot be ${verb}.`,
  )

const atStake = ({ rollout, items }: LoadedRollout): LoadedRollout => ({ rollout, items: itemsAtStake(items) })

export async function setRunning(tx: Transaction, caller: Caller, id: string): Promise<void> {
  const actor = { actorId: caller.id, actorEmail: caller.email, actorToken: tokenOf(caller) }
  await updateRollout(tx, id, { ...actor, state: 'running', reason: null, stoppedAt: null })
  await enqueue(tx, 'rollout-timer', id, TAKE_OVER_MS)
}

/** Nothing more is begun. What a cloud is already doing goes on to its end. */
export async function pauseRollout(caller: Caller, id: string): Promise<RolloutView> {
  const known = await rolloutToSteer(caller, id, 'any')
  await changeRollout(known.rollout.id, async (tx, loaded) => {
    const { state } = loaded.rollout
    if (state === 'paused') return
    if (state !== 'running') throw wrongState(state, 'paused')
    await updateRollout(tx, id, { state: 'paused', reason: `${caller.email} paused it.`, stoppedAt: new Date() })
    await auditRollout(tx, caller, atStake(loaded), { action: 'rollout.pause' })
  })
  return getRollout(caller, id)
}

/** An operation goes on from where it stopped if it can. Otherwise the item is planned again, and compared again. */
async function tryAgain(caller: Caller, item: TrackedItem): Promise<void> {
  const { operation, isUnhealthy } = item
  if (isUnhealthy) return void (await updateItems(database(), [item], { isUnhealthy: false, reason: null }))
  try {
    if (operation) return void (await retryOperation(caller, operation.id))
  } catch (error) {
    if (!isServiceError(error) || error.code !== 'stale') throw error
  }
  await updateItems(database(), [item], { state: 'waiting', reason: null, planId: null })
}

/** Goes on after a pause or a halt, and tries what has failed again. */
export async function resumeRollout(caller: Caller, id: string): Promise<RolloutView> {
  const known = await rolloutToSteer(caller, id)
  const { state } = known.rollout
  if (state === 'running') return getRollout(caller, id)
  if (state !== 'paused' && state !== 'halted') throw wrongState(state, 'resumed')
  const failed = known.items.filter((item) => item.state === 'failed')
  const blocked = failed.find(({ operation }) => operation?.state === 'blocked')
  if (blocked)
    throw new ServiceError(
      'conflict',
      `The operation of ${blocked.name} needs a decision first. Retry or cancel it there.`,
    )
  const { refusal, unapproved } = await standingOf(caller, await reviewedItems(caller, { ...known, items: failed }))
  if (refusal) throw refusedByRail(refusal, refusal.accountId)
  if (unapproved.length > 0) {
    await askForApproval(caller, id, unapproved)
    throw new ServiceError('needs-approval', 'A second person must approve this rollout first.', [], { rolloutId: id })
  }
  for (const item of failed) await tryAgain(caller, item)
  await changeRollout(known.rollout.id, async (tx, loaded) => {
    if (loaded.rollout.state !== state) return
    await setRunning(tx, caller, id)
    await auditRollout(tx, caller, atStake(loaded), { action: 'rollout.resume' })
  })
  await advanceRollout(known.rollout.id)
  return getRollout(caller, id)
}

/** Leaves out items that wait or have failed, and so whatever needs them. It resumes nothing. */
export async function skipItems(caller: Caller, id: string, input: SkipInput = {}): Promise<RolloutView> {
  const known = await rolloutToSteer(caller, id)
  const { positions } = parseInput(skipInput, input)
  await changeRollout(known.rollout.id, async (tx, { rollout, items }) => {
    if (!isOpen(rollout.state)) throw wrongState(rollout.state, 'changed')
    const meant = items.filter(({ position, state }) => positions?.includes(position) ?? state === 'failed')
    const skippable = meant.filter(({ state }) => state === 'waiting' || state === 'failed')
    if (skippable.length < (positions ? new Set(positions).size : 1))
      throw invalid([errorAt('positions', 'Only an item that waits or has failed can be skipped.')])
    for (const item of skippable) {
      const reason = `${caller.email} skipped it. ${item.state === 'failed' ? failureReason(item) : ''}`.trim()
      await updateItems(tx, [item], { state: 'skipped', reason })
      await auditRollout(
        tx,
        caller,
        { rollout, items: [item] },
        { action: 'rollout.skip', detail: { name: item.name } },
      )
    }
    await withdrawRequests(tx, caller, skippable)
    await enqueue(tx, 'rollout', rollout.id)
  })
  return getRollout(caller, id)
}

async function withdrawRequests(tx: Transaction, caller: Caller, items: TrackedItem[]): Promise<void> {
  const planIds = items.flatMap(({ reviewedPlanId, operation }) => (!operation && reviewedPlanId) || [])
  await tx
    .update(approvals)
    .set({ state: 'withdrawn', deciderId: caller.id, deciderEmail: caller.email, comment: null })
    .where(and(isAmong(approvals.planId, planIds), inArray(approvals.state, ['requested', 'approved'])))
}

/** Cancels a rollout that has not ended. Operations that have begun go on, so that none is left half-done. */
export async function endRollout(caller: Caller, id: string, reason: string): Promise<void> {
  const queued = await changeRollout(id, async (tx, loaded) => {
    if (!isOpen(loaded.rollout.state)) return []
    const waiting = loaded.items.filter(({ state }) => state === 'waiting')
    await updateRollout(tx, id, { state: 'cancelled', reason, soakUntil: null, stoppedAt: new Date() })
    await updateItems(tx, waiting, { state: 'skipped', reason: 'The rollout was cancelled.' })
    await withdrawRequests(tx, caller, waiting)
    await auditRollout(tx, caller, atStake(loaded), { action: 'rollout.cancel' })
    return loaded.items.filter(({ operation }) => operation?.state === 'queued' && !operation.startedAt)
  })
  for (const item of queued) {
    // It may have begun, or even ended, since.
    const operation = await cancelOperation(caller, item.operation?.id ?? '').catch((error: unknown) => {
      if (!isServiceError(error)) throw error
    })
    if (operation?.state === 'cancelled')
      await updateItems(database(), [item], { state: 'skipped', reason: 'The rollout was cancelled.' })
  }
}

export async function cancelRollout(caller: Caller, id: string): Promise<RolloutView> {
  const { rollout } = await rolloutToSteer(caller, id)
  if (rollout.state === 'succeeded') throw wrongState(rollout.state, 'cancelled')
  await endRollout(caller, rollout.id, `${caller.email} cancelled it.`)
  return getRollout(caller, id)
}
