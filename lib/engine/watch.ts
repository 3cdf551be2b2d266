import { setTimeout as delay } from 'node:timers/promises'
import { and, eq, isNull, lt } from 'drizzle-orm'
import { database } from '@/db/client'
import { type Account, resources } from '@/db/schema'
import type { Connection } from '@/lib/core/driver'
import { driverOf } from '@/lib/core/kind-driver'
import type { ResourceRef } from '@/lib/core/observation'
import { kindOf } from '@/lib/providers/specs'
import { findAccount } from '@/lib/store/accounts'
import { changeAccount } from '@/lib/store/changes'
import { writeObservations } from '@/lib/store/inventory/observations'
import { nextObservationOrder } from '@/lib/store/inventory/order'
import { enqueue } from '@/lib/store/jobs'
import { log } from '@/lib/store/log'
import { connectionFor } from './connections'
import { MAX_SINGLE_READS } from './shared-reads'
import { syncAccount } from './sync'

/** A burst of events, as when ten VMs are built, then keeps the host busy with our reads for a third of the time. */
const REST_PER_READ = 2
const MAX_REST_MS = 2000

const watched = new WeakSet<Connection>()

async function thenRest(read: () => Promise<void>): Promise<void> {
  const began = performance.now()
  await read()
  await delay(Math.min(MAX_REST_MS, (performance.now() - began) * REST_PER_READ), undefined, { ref: false })
}

/** Each event cues a read of the resource that it names, or a listing. Those that arrive during one share the next. */
export async function watchAccount(account: Account): Promise<void> {
  const connection = await connectionFor(account).catch(() => undefined)
  if (!connection?.watch || watched.has(connection)) return
  watched.add(connection)
  const warn = (error: unknown): void => log.warn({ accountId: account.id, err: error }, 'a cued read failed')
  const cuedIds = new Set<string | null>()
  let isListingCued = false
  let [reads, listings] = [Promise.resolve(), Promise.resolve()]

  async function list(): Promise<void> {
    isListingCued = false
    const latest = await findAccount(database(), account.id)
    if (latest) await enqueue(database(), 'sync', latest.id, await syncAccount(latest))
  }

  function read(ref: ResourceRef, from: Connection): Promise<void> {
    cuedIds.delete(ref.cloudId)
    return readCued(account, from, ref)
  }

  connection.watch((ref) => {
    if (ref && cuedIds.size < MAX_SINGLE_READS) {
      if (!cuedIds.has(ref.cloudId)) reads = reads.then(() => thenRest(() => read(ref, connection))).catch(warn)
      cuedIds.add(ref.cloudId)
    } else if (!isListingCued) {
      isListingCued = true
      listings = listings.then(() => thenRest(list)).catch(warn)
    }
  })
}

async function readCued(account: Account, connection: Connection, ref: ResourceRef): Promise<void> {
  const order = await nextObservationOrder()
  const observed = await driverOf(connection, ref.kind).read(ref)
  if (!observed) return
  await changeAccount(account.id, async (tx) => {
    const latest = await findAccount(tx, account.id)
    if (latest?.settingsVersion !== account.settingsVersion || latest.listedOrder > order) return
    await writeObservations(tx, account.id, [{ kind: kindOf(observed.kind), observed, order }])
    // Also where nothing changed, or a listing that began earlier could still store a state that has passed.
    const isRow = and(
      eq(resources.accountId, account.id),
      eq(resources.cloudId, observed.cloudId),
      isNull(resources.goneAt),
    )
    await tx
      .update(resources)
      .set({ observedOrder: order })
      .where(and(isRow, lt(resources.observedOrder, order)))
  })
}
