import { and, eq, isNull } from 'drizzle-orm'
import { database } from '@/db/client'
import { type Account, resources } from '@/db/schema'
import { addCharges, billOf, type Cost } from '@/lib/core/cost'
import { type Spec, stableJson } from '@/lib/core/json'
import type { Kind } from '@/lib/core/kind'
import type { PlanCost } from '@/lib/core/plan-cost'
import { isDetached } from '@/lib/core/plan-effects'
import { isPriced, listsOf, type PriceBook, priceNode, priceOf, type Quote, toCents } from '@/lib/core/price'
import { pricesFor } from '@/lib/engine/costs/prices'
import { askOnce } from '@/lib/engine/shared-reads'
import type { PlanDraft } from './plan-draft'

/** A resource before or after a plan. Without a spec, it does not exist. */
export type Side = {
  spec: Spec | null
  nodes: number
  stopped?: number
  /** For a maximum that the spec does not tell. */
  atMost?: number | null
  /** The `cloudId`s of machines that have left, though the spec may still list them. */
  detached?: string[]
}

type Term = [quote: Quote | undefined, running: number, stopped?: number]

/** The terms that count, priced. Without any there is no charge, which is zero in every currency. */
function chargesOf(terms: Term[]): { charges: Cost[]; unpriced: string | undefined } {
  const counted = terms.filter(([quote, running, stopped = 0]) => quote && running + stopped !== 0)
  return {
    charges: counted.flatMap(([quote, running, stopped = 0]) =>
      isPriced(quote) ? { ...quote, monthly: quote.monthly * running + quote.whileStopped * stopped } : [],
    ),
    unpriced: counted.flatMap(([quote]) => (quote && 'unpriced' in quote ? quote.unpriced : []))[0],
  }
}

function describe(book: PriceBook, kind: Kind, location: string | null, side: Side) {
  const { spec, stopped = 0, atMost, detached = [] } = side
  const [billed, pool] = spec ? [kind.billed?.(spec, location), kind.pool?.read(spec)] : []
  // No plan buys or releases an attached machine, so none changes what it costs.
  const nodes = Math.max(0, side.nodes - (billed?.attached?.filter((id) => !detached.includes(id)).length ?? 0))
  const node = priceNode(book, billed?.node, pool?.machine)
  const controlPlane = billed?.controlPlane && priceOf(book, billed.controlPlane)
  const most = Math.max(nodes, (pool?.size.autoscaled && (pool.size.max ?? atMost)) || 0)
  const at = (size: number): Term[] => [
    [controlPlane, 1],
    [node, size - stopped, stopped],
  ]
  const billedFor = {
    node: stableJson([billed?.node, pool?.machine]),
    controlPlane: stableJson([billed?.controlPlane]),
  }
  return { now: at(nodes), atMost: at(most), nodes, most, billedFor }
}

export async function costOfChange(
  account: Account,
  kind: Kind,
  location: string | null,
  sides: { before: Side; after: Side },
): Promise<PlanCost> {
  const billables = Object.values(sides).flatMap(({ spec, nodes }) => {
    const billed = spec && kind.billed?.(spec, location)
    return [billed?.controlPlane, kind.category !== 'cluster' || nodes !== 0 ? billed?.node : undefined]
  })
  const book = await pricesFor(account, listsOf(...billables))
  const [before, after] = [describe(book, kind, location, sides.before), describe(book, kind, location, sides.after)]
  const all = chargesOf([...after.atMost, ...before.atMost])
  const { currency = null, source = null, readAt = null } = addCharges(all.charges) ?? all.charges[0] ?? {}
  const amountOf = (terms: Term[]): number | null => {
    const { charges, unpriced } = chargesOf(terms)
    if (unpriced || charges.some((charge) => charge.currency !== currency)) return null
    return addCharges(charges)?.monthly ?? 0
  }
  const rise = (from: Term[], to: Term[]): number => (amountOf(to) ?? Number.NaN) - (amountOf(from) ?? Number.NaN)
  const increase = Math.max(rise(before.now, after.now), rise(before.atMost, after.atMost))
  const addsNothing =
    !sides.after.spec ||
    (after.billedFor.controlPlane === before.billedFor.controlPlane &&
      (after.most === 0 ||
        (after.billedFor.node === before.billedFor.node && after.nodes <= before.nodes && after.most <= before.most)))
  return {
    before: amountOf(before.now),
    after: amountOf(after.now),
    atMost: after.most > after.nodes ? amountOf(after.atMost) : null,
    increase: Number.isNaN(increase) ? (addsNothing ? 0 : null) : toCents(increase),
    currency,
    source,
    readAt,
    unpriced: all.unpriced ?? null,
  }
}

/** What a cluster's pools cost, in the currency of its plan. Null where any of them has no price in it. */
async function costOfPools(account: Account, clusterId: string, currency: string | null) {
  const pools = await database()
    .select()
    .from(resources)
    .where(and(eq(resources.clusterId, clusterId), isNull(resources.goneAt)))
  const book = await pricesFor(account, listsOf(...pools.map(({ billed }) => billed?.node)))
  const bills = pools.filter(({ wantedNodes }) => wantedNodes > 0).map((pool) => billOf(book, pool))
  const charges = bills.flatMap(({ charge }) => charge ?? [])
  const sum = addCharges(charges)
  const unpriced = bills.find(({ charge }) => !charge)?.unpriced
  if (unpriced) return { unpriced }
  return charges.length > 0 && sum?.currency !== (currency ?? sum?.currency)
    ? { unpriced: 'Its parts are priced in different currencies.' }
    : { sum }
}

/** A cluster's figures hold its pools. Its own plan may resize the first of them, or take them all with it. */
async function costOfClusterChange(account: Account, kind: Kind, location: string | null, draft: PlanDraft) {
  const { before = null, after = null, resourceId, action, nodesBefore, nodesAfter } = draft
  const growth = action === 'update' || action === 'create' ? nodesAfter - nodesBefore : 0
  const cost = await costOfChange(account, kind, location, {
    before: { spec: before, nodes: 0 },
    after: { spec: after, nodes: growth },
  })
  const own = { ...cost, atMost: null }
  if (!resourceId) return own
  const pools = await costOfPools(account, resourceId, own.currency)
  if ('unpriced' in pools) return { ...own, before: null, after: after ? null : 0, unpriced: pools.unpriced ?? null }
  const withPools = (amount: number | null): number | null =>
    amount === null ? null : toCents(amount + (pools.sum?.monthly ?? 0))
  const { currency, source, readAt } = own.currency === null && pools.sum ? pools.sum : own
  return { ...own, currency, source, readAt, before: withPools(own.before), after: after ? withPools(own.after) : 0 }
}

async function locationOf(resourceId: string | null | undefined): Promise<string | null> {
  if (!resourceId) return null
  const [row] = await database()
    .select({ location: resources.location })
    .from(resources)
    .where(eq(resources.id, resourceId))
  return row?.location ?? null
}

/** Null for a plan that changes nothing that is billed, whatever the prices. */
export async function costOfPlan(
  {
    account,
    kind,
    clusterId,
    observed,
  }: { account: Account; kind: Kind; clusterId: string | null; observed?: { location: string | null } },
  draft: PlanDraft,
): Promise<PlanCost | null> {
  const { action, before = null, after = null, nodesBefore, nodesAfter, resourceId } = draft
  if (['orphan', 'clean-up', 'write-secret'].includes(action) || (action === 'none' && !before)) return null
  const detached = (draft.effects?.nodes ?? []).filter(isDetached).flatMap(({ nodes = [] }) => nodes)
  if (action === 'verb' && nodesAfter === nodesBefore && detached.length === 0) return null
  const location = observed
    ? observed.location
    : await askOnce(`location ${resourceId ?? clusterId}`, () => locationOf(resourceId ?? clusterId))
  if (kind.category === 'cluster') return action === 'verb' ? null : costOfClusterChange(account, kind, location, draft)
  return costOfChange(account, kind, location, {
    before: { spec: before, nodes: nodesBefore },
    after: {
      spec: after,
      nodes: nodesAfter,
      atMost: draft.nodesAtMost,
      detached: detached.map(({ cloudId }) => cloudId),
    },
  })
}
