import { EFFECTS, type Effect } from './field'
import { isWithin, type Json, type Spec, stableJson, valueAt } from './json'
import { type BlockShape, leavesOf, type Shape } from './shape'

/** One changed field. `null` is unset. A list or map changes as a whole. */
export type Change = {
  path: string
  label: string
  before: Json
  after: Json
  effect: Effect
}

export function sameValue(shape: Shape, a: Json | undefined, b: Json | undefined): boolean {
  if (a != null && b != null && shape.same?.(a, b)) return true
  if (shape.unordered && Array.isArray(a) && Array.isArray(b)) {
    return stableJson(a.map(stableJson).sort()) === stableJson(b.map(stableJson).sort())
  }
  return a === b || stableJson(a) === stableJson(b)
}

/** Both specs must be pruned. Changes come in the schema's order. */
export function diffSpecs(shape: BlockShape, before: Spec, after: Spec): Change[] {
  return leavesOf(shape).flatMap((leaf) => {
    const [from, to] = [valueAt(before, leaf.path), valueAt(after, leaf.path)]
    if (sameValue(leaf, from, to)) return []
    return [{ path: leaf.path, label: leaf.label, before: from ?? null, after: to ?? null, effect: leaf.effect }]
  })
}

/** Whether any change lies at or under one of the paths. */
export function touches(changes: readonly Pick<Change, 'path'>[], ...paths: string[]): boolean {
  return changes.some((change) => paths.some((path) => isWithin(change.path, path)))
}

export function worstEffect(changes: readonly Change[]): Effect {
  return EFFECTS.findLast((effect) => changes.some((change) => change.effect === effect)) ?? 'in-place'
}
