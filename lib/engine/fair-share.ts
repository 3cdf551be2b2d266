import { database } from '@/db/client'
import { enqueue, type Task } from '@/lib/store/jobs'

/** Of a worker's 32 slots. The jobs of a slow or silent account hold theirs until each call's deadline. */
const SLOTS_PER_ACCOUNT = 8
const COME_BACK_MS = 500

const busy = new Map<string, number>()

/** Runs a job of this account, or puts it off while the account has its share of this worker's slots. */
export async function withFairShare(
  accountId: string,
  job: [Task, id: string],
  work: () => Promise<void>,
): Promise<void> {
  const held = busy.get(accountId) ?? 0
  if (held >= SLOTS_PER_ACCOUNT) return enqueue(database(), ...job, COME_BACK_MS * (1 + Math.random()))
  busy.set(accountId, held + 1)
  try {
    await work()
  } finally {
    busy.set(accountId, (busy.get(accountId) ?? 1) - 1)
  }
}
