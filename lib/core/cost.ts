import { sumCounts, totalOf } from './health'
import type { Kind } from './kind'
import type { Phase, ZoneHealth } from './observation'
import type { Pool } from './pool'
import { type Billables, isPriced, type Price, type PriceBook, priceNode, priceOf, toCents } from './price'

/** What a resource's cost follows from. */
export interface Costed {
  category: Kind['category']
  phase: Phase
  wantedNodes: number
  zones: ZoneHealth[]
  pool: Pool | null
  billed: Billables | null
}

export type Charge = Pick<Price, 'monthly' | 'currency' | 'source' | 'readAt'>

/** What one resource is billed for by itself: a pool for its nodes, a cluster for its control plane. */
export interface Bill {
  charge: Charge | null
  unpricedNodes: number
  /** Why something of it has no price. */
  unpriced: string | null
}

const chargeAt = ({ currency, source, readAt }: Price, monthly: number): Charge => ({
  monthly,
  currency,
  source,
  readAt,
})

function clusterBill(book: PriceBook, { billed, phase, zones }: Costed): Bill {
  const unpricedNodes = totalOf(sumCounts(zones))
  const ofNodes = unpricedNodes > 0 ? 'Machines that belong to no pool have no price.' : null
  const quote = billed?.controlPlane && priceOf(book, billed.controlPlane)
  if (!isPriced(quote)) return { charge: null, unpricedNodes, unpriced: quote?.unpriced ?? ofNodes }
  const monthly = phase === 'stopped' ? quote.whileStopped : quote.monthly
  return { charge: chargeAt(quote, monthly), unpricedNodes, unpriced: ofNodes }
}

export function billOf(book: PriceBook, resource: Costed): Bill {
  if (resource.category === 'cluster') return clusterBill(book, resource)
  const { wantedNodes, zones, billed, pool, phase } = resource
  const quote = priceNode(book, billed?.node, pool?.machine)
  if (!isPriced(quote)) return { charge: null, unpricedNodes: wantedNodes, unpriced: quote.unpriced }
  const attached = Math.min(wantedNodes, billed?.attached?.length ?? 0)
  const own = wantedNodes - attached
  // The counts do not tell which nodes are stopped, so the estimate errs high.
  const stopped = phase === 'stopped' ? own : Math.min(own, Math.max(0, sumCounts(zones).stopped - attached))
  const monthly = (own - stopped) * quote.monthly + stopped * quote.whileStopped
  const unpriced = attached > 0 ? 'Attached machines were bought outside the pool, and have no price.' : null
  return { charge: chargeAt(quote, monthly), unpricedNodes: attached, unpriced }
}

export type Cost = Omit<Charge, 'source'> & { source: Price['source'] | 'mixed' }

/** Null where there is nothing to add, or the currencies differ. `readAt` is the oldest. */
export function addCharges(charges: Cost[]): Cost | null {
  const [first] = charges
  if (!first || charges.some(({ currency }) => currency !== first.currency)) return null
  return {
    monthly: toCents(charges.reduce((sum, { monthly }) => sum + monthly, 0)),
    currency: first.currency,
    source: charges.every(({ source }) => source === first.source) ? first.source : 'mixed',
    readAt: charges.flatMap(({ readAt }) => readAt ?? []).sort()[0] ?? null,
  }
}

export interface CostSum {
  cost: (Cost & { unpricedNodes: number }) | null
  unpriced: string | null
}

/** A pool's one bill, or a cluster's with those of its pools. */
export function sumBills(bills: Bill[]): CostSum {
  const charges = bills.flatMap(({ charge }) => charge ?? [])
  const sum = addCharges(charges)
  if (!sum && charges.length > 0) return { cost: null, unpriced: 'Its parts are priced in different currencies.' }
  const unpricedNodes = bills.reduce((total, bill) => total + bill.unpricedNodes, 0)
  return { cost: sum && { ...sum, unpricedNodes }, unpriced: bills.find(({ unpriced }) => unpriced)?.unpriced ?? null }
}
