import { type JsonObject, stableJson } from './json'
import type { Billing, Machine } from './pool'

export const HOURS_PER_MONTH = 730

/** How many machine types one request may have quoted, as each takes a call to the vendor. */
export const MAX_QUOTES = 25

/** What one unit of each thing costs for a month, by the names that billable lines give. */
export type PriceList = { currency: string; rates: Record<string, number> }

/** A disk goes on billing while its machine is stopped. */
export type BillableLine = { rate: string; quantity: number; isDisk?: true }

/** What something is billed for, or why no API prices it. `list` is all that the driver needs to read the rates. */
export type Billable = { list: JsonObject; lines: BillableLine[] } | { unpriced: string }

/** A cluster's `node` is one of those that it is created with. A control plane that is free is left out. */
export type Billables = {
  node?: Billable
  controlPlane?: Billable
  /** The `cloudId`s of a pool's machines that were bought outside it. `node` says nothing of what they cost. */
  attached?: string[]
}

/** The rate in a list that a vendor quotes for one whole purchase. */
export const QUOTED = 'this purchase'

export const quoted = (list: JsonObject): Billable => ({ list, lines: [{ rate: QUOTED, quantity: 1 }] })
export const quotedList = (monthly: number, currency: string): PriceList => ({ currency, rates: { [QUOTED]: monthly } })

/** Hourly amounts, which add up. Without a `machineType` or a `billing`, it holds for any. */
export type OwnRate = {
  machineType?: string
  billing?: Billing
  perNode?: number
  perCpu?: number
  perGib?: number
  perGpu?: number
}

/** An admin's prices for one account. */
export type OwnPrices = { currency: string; rates: OwnRate[] }

export type Price = {
  monthly: number
  whileStopped: number
  currency: string
  source: 'vendor' | 'admin'
  /** When the vendor was asked. */
  readAt: string | null
}
export type Quote = Price | { unpriced: string }

export const isPriced = (quote: Quote | undefined): quote is Price => quote !== undefined && 'monthly' in quote

/** A list as it was last read, or why it has never been. */
export type KnownList = (PriceList & { readAt: string }) | { failure: string }

/** All that is known of one account's prices. `lists` go by `listKey`. */
export type PriceBook = { own: OwnPrices | null; lists: ReadonlyMap<string, KnownList> }

export const listKey = (list: JsonObject): string => stableJson(list)

export const listsOf = (...billables: (Billable | null | undefined)[]): JsonObject[] =>
  billables.flatMap((billed) => (billed && 'list' in billed ? [billed.list] : []))

export function priceOf({ lists }: PriceBook, billed: Billable): Quote {
  if ('unpriced' in billed) return billed
  const list = lists.get(listKey(billed.list))
  if (!list) return { unpriced: 'Its price has not been read yet.' }
  if ('failure' in list) return { unpriced: `Its price could not be read. ${list.failure}` }
  const lines = billed.lines.filter(({ quantity }) => quantity > 0)
  const missing = lines.find(({ rate }) => !Object.hasOwn(list.rates, rate))
  if (missing) return { unpriced: `The vendor's price list has no rate for ${missing.rate}.` }
  const sum = (some: BillableLine[]): number =>
    some.reduce((total, { rate, quantity }) => total + quantity * (list.rates[rate] ?? 0), 0)
  const { currency, readAt } = list
  const whileStopped = sum(lines.filter(({ isDisk }) => isDisk))
  return { monthly: sum(lines), whileStopped, currency, source: 'vendor', readAt }
}

type PricedMachine = Omit<Machine, 'disks'>

/** Null where the rate does not cover all that the machine has, or counts something that is not known of it. */
function hourlyAt({ perNode, perCpu, perGib, perGpu }: OwnRate, machine: PricedMachine): number | null {
  if (machine.gpus && perGpu === undefined && perNode === undefined) return null
  const terms = [
    [perCpu, machine.cpus],
    [perGib, machine.memoryGib],
    [perGpu, machine.gpus],
  ] as const
  if (terms.some(([rate, amount]) => rate && amount === null)) return null
  return terms.reduce((sum, [rate, amount]) => sum + (rate ?? 0) * (amount ?? 0), perNode ?? 0)
}

/** By the most specific rate that fits: a type counts for more than a billing. */
function ownPrice({ currency, rates }: OwnPrices, machine: PricedMachine): Price | undefined {
  const specificity = ({ machineType, billing }: OwnRate): number => (machineType ? 2 : 0) + (billing ? 1 : 0)
  const [hourly] = rates
    .filter(({ machineType }) => !machineType || machineType === machine.type)
    .filter(({ billing }) => !billing || billing === (machine.billing ?? 'on-demand'))
    .sort((a, b) => specificity(b) - specificity(a))
    .flatMap((rate) => hourlyAt(rate, machine) ?? [])
  if (hourly === undefined) return undefined
  return { monthly: hourly * HOURS_PER_MONTH, whileStopped: 0, currency, source: 'admin', readAt: null }
}

/** One node with its disks. An admin's price comes before the vendor's. */
export function priceNode(book: PriceBook, billed: Billable | undefined, machine: PricedMachine | undefined): Quote {
  const own = book.own && machine && ownPrice(book.own, machine)
  if (own) return own
  return billed
    ? priceOf(book, billed)
    : { unpriced: "Nobody has entered a price for it. An admin can, on its account's page." }
}

export const toCents = (amount: number): number => Math.round(amount * 100) / 100

/** "1,234.50 USD". A symbol would not tell two dollars apart. */
export function formatMoney(amount: number, currency: string): string {
  return `${amount.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 2 })} ${currency}`
}
