import { EventEmitter } from 'node:events'
import { sql } from 'drizzle-orm'
import type { Queryable } from '@/db/client'
import { prepared } from '@/db/prepared'

export type Task = 'advance' | 'sync' | 'kubernetes' | 'prune' | 'alerts' | 'deliver'

/** Tells a worker in this process of each delayed job, so that it can wake on time between two polls of the queue. */
export const delayedJobs = new EventEmitter<{ due: [delayMs: number] }>()

const addJob = prepared(['task', 'payload', 'delayMs', 'key'], (db, { task, payload, delayMs, key }) =>
  db.select({ id: sql`id` }).from(sql`graphile_worker.add_job(
    ${task}, ${payload}, run_at := now() + ${delayMs}::int * interval '1 millisecond', job_key := ${key})`),
)

/** One job waits for each task and id: a later call moves it. Call it in the transaction that changes the row. */
export async function enqueue(db: Queryable, task: Task, id: string, delayMs = 0): Promise<void> {
  await addJob(db, { task, payload: { id }, delayMs: Math.round(delayMs), key: `${task}:${id}` })
  if (delayMs > 0) delayedJobs.emit('due', delayMs)
}
