import { MOST_PREVIEWED_NODES, type NodePreview } from '@/lib/core/kind'

/** Alibaba names a node after the address that it gets, so no name is known beforehand. */
export function previewNodes(total: number, zones: readonly string[], types: readonly string[] = []): NodePreview[] {
  const distinct = [...new Set(zones)]
  return Array.from({ length: Math.min(total, MOST_PREVIEWED_NODES) }, (_, index) => ({
    name: null,
    zone: distinct[index % distinct.length] ?? null,
    type: types[0] ?? null,
  }))
}
