import { isObject, type Json, type JsonObject, type Spec, valueAt, withValueAt } from './json'
import type { Patch } from './normalise'
import { type BlockShape, leavesOf, type Shape } from './shape'

/** Drops whatever is empty, so that an empty value and an absent one compare equal. `0` and `false` stay. */
export function prune(shape: BlockShape, spec: Spec): Spec {
  return (pruneValue(shape, spec) as Spec | undefined) ?? {}
}

function pruneValue(shape: Shape, value: Json | undefined): Json | undefined {
  if (value === undefined || value === null || value === '') return undefined
  if (shape.type === 'list' && Array.isArray(value)) {
    const items = value.map((item) => (isObject(item) ? (pruneValue(shape.item, item) ?? {}) : item))
    return items.length > 0 ? items : undefined
  }
  if (!isObject(value)) return value
  const entries =
    shape.type === 'block'
      ? shape.fields.map((item) => [item.key, pruneValue(item, value[item.key])] as const)
      : Object.entries(value)
  const kept = entries.filter(([, item]) => item !== undefined && item !== null)
  return kept.length > 0 ? Object.fromEntries(kept) : undefined
}

/** Blocks merge field by field. A list or map that is given replaces the whole value. */
export function applyPatch(shape: BlockShape, base: Spec, patch: Patch): Spec {
  return prune(shape, overlay(shape, base, patch))
}

function overlay(shape: BlockShape, base: JsonObject, patch: JsonObject): JsonObject {
  const merged = { ...base }
  for (const item of shape.fields) {
    const given = patch[item.key]
    const present = base[item.key]
    if (given === undefined) continue
    merged[item.key] =
      item.type === 'block' && isObject(given) && isObject(present) ? overlay(item, present, given) : given
  }
  return merged
}

/** The patch, with `beneath` showing wherever it names no value. */
export function underlay(shape: BlockShape, patch: Patch, beneath: Spec): Patch {
  return overlay(shape, beneath, patch)
}

/** The spec of a new resource. An empty collection that was written out beats a default. */
export function withDefaults(shape: BlockShape, patch: Patch): Spec {
  const given = prune(shape, fillToggles(shape, patch, prune(shape, patch)))
  return prune(shape, fillBlock(shape, patch, given))
}

/** A block that is switched on and left empty has only its defaults to show for it, and `when` must see that it is on. */
function fillToggles(shape: BlockShape, block: JsonObject, root: Spec): JsonObject {
  const filled = { ...block }
  for (const item of shape.fields) {
    const given = block[item.key]
    if (item.type === 'block' && isObject(given))
      filled[item.key] = (item.toggle ? fillBlock : fillToggles)(item, given, root)
  }
  return filled
}

function fillBlock(shape: BlockShape, block: JsonObject, root: Spec): JsonObject {
  return Object.fromEntries(shape.fields.map((item) => [item.key, fillValue(item, block[item.key], root)]))
}

function fillValue(shape: Shape, given: Json | undefined, root: Spec): Json | undefined {
  if (shape.type === 'block' && isObject(given)) return fillBlock(shape, given, root)
  if (shape.type === 'list' && Array.isArray(given)) {
    return given.map((item) => (isObject(item) ? (fillValue(shape.item, item, root) ?? item) : item))
  }
  if (given !== undefined && given !== null && given !== '') return given
  if (shape.when && !shape.when(root)) return undefined
  return shape.default ?? (shape.type === 'block' && !shape.toggle ? fillBlock(shape, {}, root) : undefined)
}

/** A resource as it stands: what the cloud reports, plus the last applied values that it cannot report. */
export function presentSpec(shape: BlockShape, observed: Spec, applied: Spec | null): Spec {
  let spec = observed
  for (const leaf of leavesOf(shape)) {
    const value = leaf.writeOnly ? valueAt(applied, leaf.path) : undefined
    if (value !== undefined) spec = withValueAt(spec, leaf.path, value)
  }
  return prune(shape, spec)
}

/** What was read, with what was known before in place of the fields that could not be read. */
export function withUnread(read: Spec, unreadPaths: string[], known: Spec): Spec {
  return unreadPaths.reduce((spec, path) => withValueAt(spec, path, valueAt(known, path)), read)
}

/** The spec without these fields, whose paths may lead through a list with `*`, and those of them that had a value. */
export function withoutFields(root: BlockShape, spec: Spec, paths: string[]): { spec: Spec; removed: Shape[] } {
  const removed: Shape[] = []
  function strip(shape: Shape, value: Json | undefined): Json | undefined {
    if (value !== undefined && paths.includes(shape.path)) return void removed.push(shape)
    if (shape.type === 'list' && Array.isArray(value)) return value.map((item) => strip(shape.item, item) ?? {})
    if (shape.type !== 'block' || !isObject(value)) return value
    return Object.fromEntries(shape.fields.map((item) => [item.key, strip(item, value[item.key])]))
  }
  return { spec: prune(root, strip(root, spec) as Spec), removed }
}
