import { and, eq, gt, isNotNull, isNull, lt, sum } from 'drizzle-orm'
import { database } from '@/db/client'
import { type Account, accounts, nodes, parts, resources } from '@/db/schema'
import type { Connection } from '@/lib/core/driver'
import { stableJson } from '@/lib/core/json'
import type { Listing } from '@/lib/core/observation'
import { scrub } from '@/lib/core/secrets'
import { kindOf } from '@/lib/providers/specs'
import { findAccount, isFresh } from '@/lib/store/accounts'
import { announceChange, changeAccount } from '@/lib/store/changes'
import { writeListing } from '@/lib/store/inventory/listing'
import { nextObservationOrder } from '@/lib/store/inventory/order'
import { log } from '@/lib/store/log'
import { findParts, forgetParts, partOf } from '@/lib/store/parts'
import { type OpenAccount, openAccount } from './connections'
import { failureOf } from './failure'
import { withRoomFor } from './listing-room'
import { DUPLICATE, presentDuplicates } from './operation/duplicate'

const AT_REST_MS = 30_000
/** While a node is coming up, as no cloud tells us when it has its address. */
const WHILE_PENDING_MS = 2000
const PENDING_IS_NEWS_MS = 5 * 60_000
/** A listing that is slow, or slowed by the request budget, may fill no more than a third of the time. */
const REST_PER_LISTING = 2
const MISSED_LISTINGS_UNTIL_STALE = 3

/** Reads a whole account into the inventory, and answers how long it may rest. A cloud's failure is stored, not thrown. */
export async function syncAccount(account: Account): Promise<number> {
  const [known] = await database()
    .select({ nodes: sum(resources.nodeCount) })
    .from(resources)
    .where(eq(resources.accountId, account.id))
  return withRoomFor(Number(known?.nodes ?? 0), AT_REST_MS, () => listAndStore(account))
}

async function listAndStore(account: Account): Promise<number> {
  const order = await nextObservationOrder(database())
  const began = new Date()
  let open: OpenAccount
  let listing: Listing
  try {
    open = await openAccount(account)
    listing = await open.connection.list()
  } catch (error) {
    await recordOutcome(account, order, { failure: failureOf(error, { accountId: account.id }), freshUntil: null })
    return AT_REST_MS
  }
  const tookMs = Date.now() - began.getTime()
  const restMs = Math.max(AT_REST_MS, tookMs * REST_PER_LISTING)

  const latest = await findAccount(database(), account.id)
  if (!latest || latest.listedOrder > order) return restMs
  // It was pointed elsewhere meanwhile, so this is a listing of another project or host.
  if (latest.placeVersion !== account.placeVersion) return 0
  await writeListing({ account: latest, listing, order, kindOf })
  await recordOutcome(latest, order, {
    failure: null,
    gaps: listing.gaps.map((gap) => scrub(gap, open.secrets)),
    facts: listing.facts ?? {},
    listedAt: began,
    freshUntil: new Date(Date.now() + (restMs + tookMs) * MISSED_LISTINGS_UNTIL_STALE),
  })
  await forgetVanishedLeftovers(account, open.connection)
  return (await hasNewlyPendingNode(account)) ? Math.max(WHILE_PENDING_MS, tookMs * REST_PER_LISTING) : restMs
}

async function hasNewlyPendingNode(account: Account): Promise<boolean> {
  const isNew = gt(nodes.healthSince, new Date(Date.now() - PENDING_IS_NEWS_MS))
  const found = await database()
    .select({ id: nodes.id })
    .from(nodes)
    .where(and(eq(nodes.health, 'pending'), isNull(nodes.goneAt), eq(nodes.accountId, account.id), isNew))
    .limit(1)
  return found.length > 0
}

async function recordOutcome(before: Account, order: number, outcome: Partial<Account>): Promise<void> {
  const [after] = await database()
    .update(accounts)
    .set({ ...outcome, listedOrder: order })
    .where(
      and(
        eq(accounts.id, before.id),
        lt(accounts.listedOrder, order),
        eq(accounts.settingsVersion, before.settingsVersion),
      ),
    )
    .returning()
  const status = (account: Account): string => stableJson([isFresh(account), account.failure?.message, account.gaps])
  if (after && status(after) !== status(before)) await announceChange(database(), before.id)
}

async function forgetVanishedLeftovers(account: Account, connection: Connection): Promise<void> {
  const leftovers = await findParts(database(), and(eq(parts.accountId, account.id), isNotNull(parts.leftAt)))
  if (leftovers.length === 0) return
  try {
    const duplicates = leftovers.filter(({ type }) => type === DUPLICATE)
    const others = leftovers.filter(({ type }) => type !== DUPLICATE).map(partOf)
    const present = new Set([
      ...(await presentDuplicates(connection, duplicates)),
      ...((await connection.presentParts?.(others)) ?? others.map(({ cloudId }) => cloudId)),
    ])
    const vanished = leftovers.map((part) => part.cloudId).filter((cloudId) => !present.has(cloudId))
    if (vanished.length > 0) await changeAccount(account.id, (tx) => forgetParts(tx, account.id, vanished))
  } catch (error) {
    log.warn({ accountId: account.id, err: error }, 'leftovers could not be checked, so they stay listed')
  }
}
