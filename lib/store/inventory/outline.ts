import { isIPv4 } from 'node:net'
import type { Transaction } from '@/db/client'
import { outlines } from '@/db/schema'
import { enclosingRange } from '@/lib/core/cidr'
import type { ObservedNode } from '@/lib/core/observation'

/** Such text, and no other, folds its case here as it does in every database. */
export const isPlainAscii = (text: string): boolean => /^[ -~]*$/.test(text)

function outlineNames(names: string[]): { stem: string; tails: string | null } {
  if (!names.every(isPlainAscii)) return { stem: '', tails: null }
  const folded = names.map((name) => name.toLowerCase())
  let [stem = ''] = folded
  for (const name of folded) while (!name.startsWith(stem)) stem = stem.slice(0, -1)
  return { stem, tails: folded.map((name) => name.slice(stem.length)).join('\n') }
}

function outlineLabels(all: Record<string, string>[]): {
  sharedLabels: Record<string, string>
  otherLabelKeys: string[]
} {
  const shared = Object.entries(all[0] ?? {}).filter(([key, value]) => all.every((labels) => labels[key] === value))
  const otherKeys = new Set(all.flatMap(Object.keys))
  for (const [key] of shared) otherKeys.delete(key)
  return { sharedLabels: Object.fromEntries(shared), otherLabelKeys: [...otherKeys] }
}

function outlineAddresses(nodes: ObservedNode[]): { sharedRange: string | null; ranges: string[] } {
  const [inside, outside] = (['privateIps', 'publicIps'] as const).map((side) =>
    enclosingRange(nodes.flatMap((node) => node[side].filter(isIPv4).map((address) => `${address}/32`))),
  )
  return {
    sharedRange: inside && nodes.every(({ privateIps }) => privateIps.some(isIPv4)) ? inside : null,
    ranges: [inside, outside].flatMap((range) => range ?? []),
  }
}

/** Whatever changes a resource's nodes must do this too, or remove the outline, in the same transaction. */
export async function writeOutline(tx: Transaction, resourceId: string, nodes: ObservedNode[]): Promise<void> {
  const set = {
    size: nodes.length,
    ...outlineNames(nodes.map(({ name }) => name)),
    ...outlineLabels(nodes.map(({ labels }) => labels ?? {})),
    ...outlineAddresses(nodes),
  }
  await tx
    .insert(outlines)
    .values({ ...set, resourceId })
    .onConflictDoUpdate({ target: outlines.resourceId, set })
}
