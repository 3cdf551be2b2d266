import { toCents } from '@/lib/core/price'
import { type AccountScope, accountScope } from '../accounts/internal'
import type { Caller } from '../caller'
import { type CsvColumns, csvOf } from '../csv'
import { parseInput } from '../input'
import { pageWithin } from '../paging'
import { allFamilies } from '../resources/all'
import { type Page, wholePage } from '../view-parts'
import { type CostEntry, type Group, groupOf, leftoverCosts } from './entries'
import { type CostFilter, type CostGroupView, type CostQuery, costFilter, costQuery } from './views'

/** A row for each currency. What has no price is counted once, in the group's first row. */
function rowsOf({ id, key, account, resourceId }: Group, entries: CostEntry[]): CostGroupView[] {
  const currencies = [
    ...new Set(entries.map(({ charge }) => charge?.currency).filter((each) => each !== undefined)),
  ].sort()
  return (currencies.length > 0 ? currencies : [null]).map((currency, index) => {
    let [monthly, uncountedNodes, nodes, unpricedNodes, unpricedOthers] = [0, 0, 0, 0, 0]
    let idle: number | null = null
    for (const entry of entries) {
      const { charge, idleShare, unpriced, of } = entry
      if (charge ? charge.currency !== currency : index > 0) continue
      monthly += charge?.monthly ?? 0
      nodes += entry.nodes
      unpricedNodes += entry.unpricedNodes
      if (!charge) unpricedOthers += Number(unpriced !== null && ['cluster', 'leftover'].includes(of.category))
      else if (idleShare === null) uncountedNodes += entry.nodes
      else idle = (idle ?? 0) + charge.monthly * idleShare
    }
    return {
      id: `${id} ${currency ?? ''}`,
      key,
      account,
      resourceId,
      currency,
      monthly: currency === null ? null : toCents(monthly),
      idle: idle === null ? null : toCents(idle),
      uncountedNodes,
      nodes,
      unpricedNodes,
      unpricedOthers,
    }
  })
}

/** For codes and ids, whose order no language changes. */
const compareCodes = (a: string, b: string): number => (a < b ? -1 : Number(a > b))

/** Everything that bills, each counted once. By currency, and within it the dearest first. */
export async function costGroups(caller: Caller, scope: AccountScope, groupBy: string): Promise<CostGroupView[]> {
  const groups = new Map<string, { group: Group; entries: CostEntry[] }>()
  const [families, leftovers] = await Promise.all([allFamilies(caller, scope), leftoverCosts(scope)])
  for (const entries of [...families.map(({ costs }) => costs), leftovers]) {
    for (const entry of entries) {
      if (!entry.charge && !entry.unpriced) continue
      const group = groupOf(groupBy, scope, entry.of)
      if (!groups.get(group.id)?.entries.push(entry)) groups.set(group.id, { group, entries: [entry] })
    }
  }
  return [...groups.values()]
    .flatMap(({ group, entries }) => rowsOf(group, entries))
    .sort(
      (a, b) =>
        Number(a.currency === null) - Number(b.currency === null) ||
        compareCodes(a.currency ?? '', b.currency ?? '') ||
        (b.monthly ?? 0) - (a.monthly ?? 0) ||
        compareCodes(a.id, b.id),
    )
}

export async function listCosts(caller: Caller, input: CostQuery = {}): Promise<Page<CostGroupView>> {
  const { groupBy, account, ...paging } = parseInput(costQuery, input)
  return pageWithin(await costGroups(caller, await accountScope(caller, account), groupBy), paging, (row) => row)
}

export function exportCosts(caller: Caller, input: CostFilter = {}): Promise<ReadableStream<Uint8Array>> {
  const { groupBy, account } = parseInput(costFilter, input)
  const columns: CsvColumns<CostGroupView> = {
    key: (row) => row.key,
    account: (row) => row.account,
    currency: (row) => row.currency,
    monthly: (row) => row.monthly,
    idle: (row) => row.idle,
    nodes: (row) => row.nodes,
    uncounted_nodes: (row) => row.uncountedNodes,
    unpriced_nodes: (row) => row.unpricedNodes,
    unpriced_others: (row) => row.unpricedOthers,
  }
  return csvOf(columns, async () => wholePage(await costGroups(caller, await accountScope(caller, account), groupBy)))
}
