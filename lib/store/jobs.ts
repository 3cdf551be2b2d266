import { EventEmitter } from 'node:events'
import { sql } from 'drizzle-orm'
import type { Queryable } from '@/db/client'

export type Task = 'advance' | 'sync' | 'kubernetes' | 'prune' | 'alerts' | 'deliver'

/** Tells a worker in this process of each delayed job, so that it can wake on time between two polls of the queue. */
export const delayedJobs = new EventEmitter<{ due: [delayMs: number] }>()

/** One job waits for each task and id: a later call moves it. Call it in the transaction that changes the row. */
export async function enqueue(db: Queryable, task: Task, id: string, delayMs = 0): Promise<void> {
  await db.execute(sql`
    select 1 from graphile_worker.add_job(
      ${task}, ${JSON.stringify({ id })}::json,
      run_at := now() + ${Math.round(delayMs)}::int * interval '1 millisecond',
      job_key := ${`${task}:${id}`}
    )`)
  if (delayMs > 0) delayedJobs.emit('due', delayMs)
}
