import { database } from '@/db/client'
import type { Account } from '@/db/schema'
import { enqueue } from '@/lib/store/jobs'

/** A job that waits on a silent cloud costs a socket and little else, so many run at once. */
export const JOB_SLOTS = 640
/** The rest are kept for operations, however many accounts hang. */
export const LISTING_SLOTS = 384
/** Of those, so that accounts which work are listed on time. */
const FAILING_SLOTS = 64
const COME_BACK_MS = 5000

/** The listings at work, by their account and its settings. */
const atWork = new Map<string, { isFailing: boolean; isWantedAgain: boolean }>()

/**
 * Runs an account's listing, which answers how long the account may rest, and books the next one. However many are
 * asked for meanwhile, one follows it. It is put off while listings have their share of this worker's slots.
 */
export async function withListingSlot(account: Account, list: () => Promise<number>): Promise<void> {
  const key = `${account.id} ${account.settingsVersion}`
  const earlier = atWork.get(key)
  if (earlier) earlier.isWantedAgain = true
  const slot = { isFailing: account.failingSince !== null, isWantedAgain: false }
  const failing = [...atWork.values()].filter(({ isFailing }) => isFailing).length
  if (earlier || atWork.size >= LISTING_SLOTS || (slot.isFailing && failing >= FAILING_SLOTS))
    return enqueue(database(), 'sync', account.id, COME_BACK_MS * (1 + Math.random()))
  atWork.set(key, slot)
  const restMs = await list().finally(() => atWork.delete(key))
  await enqueue(database(), 'sync', account.id, slot.isWantedAgain ? 0 : restMs)
}
