import { EventEmitter } from 'node:events'
import { sql } from 'drizzle-orm'
import type { Queryable } from '@/db/client'

/** These need services, so whoever starts a worker supplies them. */
export type ServiceTask = 'rollout' | 'rollout-timer' | 'schedules'
export type Task = ServiceTask | 'advance' | 'sync' | 'prices' | 'kubernetes' | 'prune' | 'alerts' | 'deliver'

/** A worker without a heartbeat for this long loses its jobs and its clusters. */
export const DEAD_AFTER_MS = 10_000

/** Tells a worker in this process of each delayed job, so that it can wake on time between two polls of the queue. */
export const delayedJobs = new EventEmitter<{ due: [delayMs: number] }>()

/**
 * One job waits for each task and id: a later call moves it. Listings go last. Call it in the transaction that changes
 * the rows. `delays` are milliseconds, by id.
 */
export async function enqueueEach(db: Queryable, task: Task, delays: Record<string, number>): Promise<void> {
  const distinct = new Set(Object.values(delays))
  if (distinct.size === 0) return
  await db.execute(sql`
    select from graphile_worker.add_jobs(array(
      select row(${task}::text, json_build_object('id', id), null, now() + ms::float * interval '1 millisecond', null,
        ${task}::text || ':' || id, ${Number(task === 'sync')}::smallint, null)::graphile_worker.job_spec
      from json_each_text(${JSON.stringify(delays)}) as given (id, ms) order by id))`)
  for (const delayMs of distinct) if (delayMs > 0) delayedJobs.emit('due', delayMs)
}

export const enqueue = (db: Queryable, task: Task, ids: string | string[], delayMs = 0): Promise<void> =>
  enqueueEach(db, task, Object.fromEntries([ids].flat().map((id) => [id, delayMs])))
