import { and, eq, gt, isNotNull, isNull, lt } from 'drizzle-orm'
import { database } from '@/db/client'
import { wasParentRemoved } from '@/db/failure'
import { type Account, accounts, nodes, parts } from '@/db/schema'
import type { Connection } from '@/lib/core/driver'
import { stableJson } from '@/lib/core/json'
import type { Failure } from '@/lib/core/operation'
import { count } from '@/lib/core/words'
import { kindOf } from '@/lib/providers/specs'
import { findAccount, isFresh } from '@/lib/store/accounts'
import { announceChange, changeAccount } from '@/lib/store/changes'
import { recordAccountGap } from '@/lib/store/inventory/history'
import { writeListing } from '@/lib/store/inventory/listing'
import { nextObservationOrder } from '@/lib/store/inventory/order'
import { log } from '@/lib/store/log'
import { findParts, forgetParts, partOf } from '@/lib/store/parts'
import { type CheckedListing, confirmAbsences } from './absences'
import { type OpenAccount, openAccount } from './connections'
import { cuePrices } from './costs/prices'
import { failureOf, storeFailureOf } from './failure'
import { withoutDoubles } from './kubernetes/doubles'
import { leaveLostClusters } from './kubernetes/joined'
import { DUPLICATE, presentDuplicates } from './operation/duplicate'
import { scrubMessage } from './scrubbing'
import { refreshVersionOffers } from './version-offers'

const AT_REST_MS = 30_000
/** While a node is coming up, as no cloud tells us when it has its address. */
const WHILE_PENDING_MS = 2000
const PENDING_IS_NEWS_MS = 5 * 60_000
/** A listing that is slow, or slowed by the request budget, may fill no more than a third of the time. */
const REST_PER_LISTING = 2
const MISSED_LISTINGS_UNTIL_STALE = 3
/** A failing account rests for half as long as it has been failing, up to this. */
const MAX_BACKOFF_MS = 5 * 60_000
const MAX_GAPS_SHOWN = 20

/** Reads a whole account into the inventory, and answers how long it may rest. A failure is stored, not thrown. */
export async function syncAccount(account: Account): Promise<number> {
  await leaveLostClusters(account)
  const order = await nextObservationOrder()
  const [began, stopwatch] = [new Date(), performance.now()]
  const fail = async (failure: Failure): Promise<number> => {
    const failingSince = account.failingSince ?? began
    await recordListing(account, order, { failure, failingSince, freshUntil: null })
    return Math.min(MAX_BACKOFF_MS, Math.max(AT_REST_MS, (began.getTime() - failingSince.getTime()) / 2))
  }
  let open: OpenAccount
  let checked: CheckedListing
  try {
    open = await openAccount(account)
    checked = await confirmAbsences(account, open.connection, await open.connection.list(), order)
    checked = await withoutDoubles(account, checked)
  } catch (error) {
    return fail(failureOf(error, { accountId: account.id }))
  }
  const tookMs = performance.now() - stopwatch
  const restMs = Math.max(AT_REST_MS, tookMs * REST_PER_LISTING)

  try {
    const latest = await findAccount(database(), account.id)
    if (!latest || latest.listedOrder > order) return restMs
    // It was pointed elsewhere meanwhile, so this is a listing of another project or host.
    if (latest.placeVersion !== account.placeVersion) return 0
    await writeListing({ ...checked, account: latest, order, kindOf })
    const { gaps, facts = {} } = checked.listing
    await recordListing(latest, order, {
      failure: null,
      failingSince: null,
      gaps: summariseGaps(gaps, open.secrets),
      facts,
      hasMoved: latest.hasMoved && gaps.length > 0,
      listedAt: began,
      freshUntil: new Date(Date.now() + (restMs + tookMs) * MISSED_LISTINGS_UNTIL_STALE),
    })
  } catch (error) {
    if (wasParentRemoved(error) && !(await findAccount(database(), account.id))) return restMs
    return fail(storeFailureOf(error, open.secrets, { accountId: account.id }))
  }
  await forgetVanishedLeftovers(account, open.connection)
  await refreshVersionOffers(account, open.connection)
  await cuePrices(account)
  return (await hasNewlyPendingNode(account)) ? Math.max(WHILE_PENDING_MS, tookMs * REST_PER_LISTING) : restMs
}

function summariseGaps(gaps: string[], secrets: string[]): string[] {
  const shown = gaps.slice(0, MAX_GAPS_SHOWN).map((gap) => scrubMessage(gap, secrets))
  const further = gaps.length - shown.length
  return further > 0 ? [...shown, `${count(further, 'further read')} failed.`] : shown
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

async function recordListing(before: Account, order: number, columns: Partial<Account>): Promise<void> {
  const [after] = await database()
    .update(accounts)
    .set({ ...columns, listedOrder: order })
    .where(
      and(
        eq(accounts.id, before.id),
        lt(accounts.listedOrder, order),
        eq(accounts.settingsVersion, before.settingsVersion),
      ),
    )
    .returning()
  if (after && isFresh(after)) await recordAccountGap(database(), before)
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
