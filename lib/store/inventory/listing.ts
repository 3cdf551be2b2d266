import { and, eq, isNotNull, isNull, sql } from 'drizzle-orm'
import { database } from '@/db/client'
import { type Account, resources } from '@/db/schema'
import type { Kind } from '@/lib/core/kind'
import type { Listing, ObservedResource } from '@/lib/core/observation'
import { findAccount } from '../accounts'
import { changeAccount } from '../changes'
import { digestOf } from './digest'
import { markGoneUnlessBusy, settledBefore } from './gone'
import { writeResource } from './resource'

/** An open transaction stops everyone on the embedded database, so a large listing is written in short ones. */
const ROWS_PER_TRANSACTION = 1000
const ROWS_PER_RESOURCE = 50

export interface ListingRecord {
  account: Account
  listing: Listing
  order: number
  kindOf(id: string): Kind
}

/** Stores a listing. It writes nothing for what has not changed, and a partial one takes nothing to be gone. */
export async function writeListing({ account, listing, order, kindOf }: ListingRecord): Promise<void> {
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

  for (const batch of inBatches(changed)) {
    await changeAccount(account.id, async (tx) => {
      // Removing an account takes the same lock.
      if (!(await findAccount(tx, account.id))) return
      for (const observed of batch)
        await writeResource(tx, { accountId: account.id, kind: kindOf(observed.kind), observed, order })
    })
  }

  const isComplete = listing.gaps.length === 0
  const listed = new Set<string | null>(listing.resources.map((observed) => observed.cloudId))
  const missing = stored
    .filter((row) => !listed.has(row.cloudId) && (isComplete || !row.staleSince))
    .map((row) => row.id)
  if (missing.length === 0) return
  await changeAccount(account.id, async (tx) => {
    if (isComplete) return markGoneUnlessBusy(tx, missing, order)
    await tx
      .update(resources)
      .set({ staleSince: account.listedAt ?? sql`now()`, digest: null })
      .where(settledBefore(missing, order))
  })
}

function* inBatches(all: ObservedResource[]): Generator<ObservedResource[]> {
  let batch: ObservedResource[] = []
  let rows = 0
  for (const observed of all) {
    batch.push(observed)
    rows += ROWS_PER_RESOURCE + (observed.nodes?.length ?? 0)
    if (rows < ROWS_PER_TRANSACTION) continue
    yield batch
    batch = []
    rows = 0
  }
  if (batch.length > 0) yield batch
}
