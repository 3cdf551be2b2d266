import pLimit, { type LimitFunction } from 'p-limit'
import { database } from '@/db/client'
import type { Operation } from '@/db/schema'
import { enqueue } from '@/lib/store/jobs'

/** The jobs of a slow or silent account hold their slots until each call's deadline. Those at work share their reads. */
const AT_WORK_PER_ACCOUNT = 128
/** These hold a slot too, and are spared a trip through the queue. */
const WAITING_PER_ACCOUNT = 64
const COME_BACK_MS = 500

const shares = new Map<string, LimitFunction>()

/** Runs an operation's job in its turn, or puts it off while its account has its share of this worker's slots. */
export async function withFairShare(
  { id, accountId }: Operation,
  work: (hasWaited: boolean) => Promise<void>,
): Promise<void> {
  const share = shares.get(accountId) ?? pLimit(AT_WORK_PER_ACCOUNT)
  shares.set(accountId, share)
  if (share.pendingCount >= WAITING_PER_ACCOUNT)
    return enqueue(database(), 'advance', id, COME_BACK_MS * (1 + Math.random()))
  await share(work, share.activeCount >= AT_WORK_PER_ACCOUNT)
}
