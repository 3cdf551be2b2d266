import { setTimeout as delay } from 'node:timers/promises'
import { and, eq, isNotNull, isNull, sql } from 'drizzle-orm'
import { limitFunction } from 'p-limit'
import { database } from '@/db/client'
import { type Account, resources } from '@/db/schema'
import { inBatches } from '@/lib/core/batches'
import type { Kind } from '@/lib/core/kind'
import type { Listing, ObservedResource } from '@/lib/core/observation'
import { findAccount } from '../accounts'
import { changeAccount } from '../changes'
import { digestOf } from './digest'
import { markGoneUnlessBusy, settledBefore } from './gone'
import { writeObservations } from './observations'

/** An open transaction stops everyone on the embedded database, so a large listing is written in short ones. */
const ROWS_PER_TRANSACTION = 500
const ROWS_PER_RESOURCE = 50
const REST_PER_TRANSACTION = 0.15

const rowsOf = ({ nodes }: ObservedResource): number => ROWS_PER_RESOURCE + (nodes?.length ?? 0)

/**
 * Large listings take turns, and rest between their transactions. A request makes several queries, and each would
 * otherwise wait for a transaction of every account that is being stored.
 */
const inTurn = limitFunction(
  async (write: () => Promise<void>): Promise<void> => {
    const began = performance.now()
    await write()
    await delay((performance.now() - began) * REST_PER_TRANSACTION)
  },
  { concurrency: 1 },
)

export interface ListingRecord {
  account: Account
  listing: Listing
  /** The rows of what is certainly gone. Any other that the listing lacks is kept, as stale. */
  goneIds?: string[]
  order: number
  kindOf(id: string): Kind
}

/** Stores a listing. It writes nothing for what has not changed. */
export async function writeListing({ account, listing, goneIds = [], order, kindOf }: ListingRecord): Promise<void> {
  const present = and(eq(resources.accountId, account.id), isNull(resources.goneAt), isNotNull(resources.cloudId))
  const stored = await database()
    .select({
      id: resources.id,
      cloudId: resources.cloudId,
      digest: resources.digest,
      staleSince: resources.staleSince,
    })
    .from(resources)
    .where(present)
  const digests = new Map(stored.map((row) => [row.cloudId, row.digest]))
  const changed = listing.resources
    .filter((observed) => digests.get(observed.cloudId) !== digestOf(observed))
    .sort((a, b) => Number(a.clusterId !== null) - Number(b.clusterId !== null))

  const batches = [...inBatches(changed, ROWS_PER_TRANSACTION, rowsOf)]
  for (const batch of batches) {
    const write = (): Promise<void> =>
      changeAccount(account.id, async (tx) => {
        // Removing an account takes the same lock.
        if (!(await findAccount(tx, account.id))) return
        const observations = batch.map((observed) => ({ kind: kindOf(observed.kind), observed, order }))
        await writeObservations(tx, account.id, observations)
      })
    await (batches.length > 1 ? inTurn(write) : write())
  }

  const listed = new Set<string | null>(listing.resources.map((observed) => observed.cloudId))
  const gone = new Set(goneIds)
  const missed = stored.filter((row) => !listed.has(row.cloudId) && !gone.has(row.id) && !row.staleSince)
  if (missed.length === 0 && gone.size === 0) return
  await changeAccount(account.id, async (tx) => {
    await markGoneUnlessBusy(tx, goneIds, order)
    await tx
      .update(resources)
      .set({ staleSince: account.listedAt ?? sql`now()`, digest: null })
      .where(
        settledBefore(
          missed.map(({ id }) => id),
          order,
        ),
      )
  })
}
