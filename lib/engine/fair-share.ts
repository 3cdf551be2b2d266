import { database } from '@/db/client'
import { enqueue, type Task } from '@/lib/store/jobs'

/** Of a worker's 32 slots. The jobs of a slow or silent account hold theirs until each call's deadline. */
const SLOTS_PER_ACCOUNT = 8
const COME_BACK_MS = 500

type Job = [Task, id: string]

/** By account: the slots that it holds, and the jobs that were put off meanwhile, oldest first. */
const shares = new Map<string, { held: number; putOff: Map<string, Job> }>()

/** Runs a job of this account, or puts it off while the account has its share of this worker's slots. */
export async function withFairShare(accountId: string, job: Job, work: () => Promise<void>): Promise<void> {
  const share = shares.get(accountId) ?? { held: 0, putOff: new Map<string, Job>() }
  shares.set(accountId, share)
  if (share.held >= SLOTS_PER_ACCOUNT) {
    await enqueue(database(), ...job, COME_BACK_MS * (1 + Math.random()))
    return void share.putOff.set(job.join(), job)
  }
  share.putOff.delete(job.join())
  share.held += 1
  try {
    await work()
  } finally {
    share.held -= 1
    const [next] = share.putOff.values()
    if (next) {
      share.putOff.delete(next.join())
      // Only to spare it the wait: it comes back by itself.
      await enqueue(database(), ...next).catch(() => {})
    }
  }
}
