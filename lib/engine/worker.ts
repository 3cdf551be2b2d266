import { EventEmitter } from 'node:events'
import { Logger, run, type WorkerEvents, type WorkerPool } from 'graphile-worker'
import { createPool, database, databaseUrl } from '@/db/client'
import { RetryingClient } from '@/db/retrying-client'
import { accounts } from '@/db/schema'
import { findAccount } from '@/lib/store/accounts'
import { delayedJobs, enqueue, type ServiceTask, type Task } from '@/lib/store/jobs'
import { log, logContext } from '@/lib/store/log'
import { deliverAlert } from './alerts/deliver'
import { RAISE_EVERY_MS, raiseAlerts } from './alerts/raise'
import { closeConnections } from './connections'
import { refreshPrices } from './costs/prices'
import { sampleCosts } from './costs/sample'
import { startHeartbeat } from './heartbeat'
import { type ClusterWatch, startClusterWatch } from './kubernetes/watch'
import { JOB_SLOTS, withListingSlot } from './listing-slots'
import { advanceOperation } from './operation/advance'
import { PRUNE_EVERY_MS, prune } from './prune'
import { syncAccount } from './sync'
import type { Timing } from './timing'
import { watchAccount } from './watch'

/** Jobs are fetched this many at a time, and handed back when no slot comes free for them. */
const LOCAL_QUEUE = { size: 128, ttl: 1000 }
/** Jobs that end within this time are marked done together. */
const BATCH_MS = 200
/** Only a safety net: a new job wakes a worker by notification, and a delayed one by a timer. */
const QUEUE_POLL_MS = 10_000
const TIMER_MARGIN_MS = 5
const DATABASE_LOST = 70

export interface Worker {
  /** Lets each running step record its result first. */
  stop(): Promise<void>
}

async function syncOnSchedule(accountId: string, clusters: ClusterWatch, stopping: AbortSignal): Promise<void> {
  if (stopping.aborted) return enqueue(database(), 'sync', accountId)
  const account = await findAccount(database(), accountId)
  if (!account) return closeConnections(accountId)
  await withListingSlot(account, async () => {
    await watchAccount(account)
    const restMs = await syncAccount(account)
    await clusters.lookAtAccount(accountId)
    return restMs
  })
}

/** It stops when there is no webhook. Adding one starts it again. */
async function alertOnSchedule(id: string): Promise<void> {
  if (await raiseAlerts()) await enqueue(database(), 'alerts', id, RAISE_EVERY_MS)
}

async function pruneOnSchedule(id: string): Promise<void> {
  await sampleCosts()
  await prune()
  await enqueue(database(), 'prune', id, PRUNE_EVERY_MS)
}

/** It ends its process when it loses the database, since jobs that it held would stay locked. The launcher restarts it. */
export async function startEngine(
  serviceTasks: Record<ServiceTask, (id: string) => Promise<void>>,
  timing: Timing,
): Promise<Worker> {
  const stopping = new AbortController()
  const events = new EventEmitter() as WorkerEvents
  const created = new Promise<{ workerPool: WorkerPool }>((resolve) => events.once('pool:create', resolve))
  const clusters = startClusterWatch(created.then(({ workerPool }) => workerPool.id))
  const tasks: Record<Task, (id: string) => Promise<void>> = {
    ...serviceTasks,
    advance: (id) => logContext.run({ operationId: id }, () => advanceOperation(id, timing, stopping.signal)),
    sync: (id) => logContext.run({ accountId: id }, () => syncOnSchedule(id, clusters, stopping.signal)),
    kubernetes: (id) => clusters.cue(id),
    prices: refreshPrices,
    prune: pruneOnSchedule,
    alerts: alertOnSchedule,
    deliver: (id) => deliverAlert(id, timing),
  }
  for (const { id } of await database().select({ id: accounts.id }).from(accounts))
    await enqueue(database(), 'sync', id)
  await enqueue(database(), 'prune', 'all')
  await enqueue(database(), 'alerts', 'all')
  await enqueue(database(), 'schedules', 'all')

  const giveUp = (): never => process.exit(DATABASE_LOST)
  // Marking a batch of jobs done can deadlock with a transaction that adds them again, and the runner does not retry.
  const pgPool = createPool(databaseUrl(), 6, RetryingClient)
  // One broken connection is enough: it may have locked jobs whose rows never arrived.
  pgPool.on('connect', (client) => client.on('error', () => stopping.signal.aborted || giveUp()))
  const runner = await run({
    pgPool,
    events,
    concurrency: JOB_SLOTS,
    pollInterval: QUEUE_POLL_MS,
    noHandleSignals: true,
    // All connections to the embedded database share one session, where named statements would collide.
    noPreparedStatements: true,
    preset: { worker: { localQueue: LOCAL_QUEUE, completeJobBatchDelay: BATCH_MS, failJobBatchDelay: BATCH_MS } },
    parsedCronItems: [],
    logger: new Logger(() => (level, message) => (level === 'error' ? log.error(message) : log.trace(message))),
    taskList: Object.fromEntries(
      Object.entries(tasks).map(([name, task]) => [name, (payload: unknown) => task((payload as { id: string }).id)]),
    ),
  })
  // Wrapped, since the pool is itself a promise that settles when it stops.
  const { workerPool: workers } = await created
  const wakeLater = (delayMs: number): void =>
    void setTimeout(() => stopping.signal.aborted || workers.nudge(1), delayMs + TIMER_MARGIN_MS).unref()
  delayedJobs.on('due', wakeLater)
  const stopHeartbeat = startHeartbeat(workers, giveUp)
  // The runner gives up by itself when it cannot mark jobs done.
  events.once('pool:fatalError', giveUp)

  return {
    async stop() {
      stopping.abort()
      delayedJobs.off('due', wakeLater)
      await Promise.all([runner.stop(), workers.promise, clusters.stop()])
      await Promise.all([stopHeartbeat(), closeConnections(), pgPool.end()])
    },
  }
}
