import { type Change, diffSpecs, sameValue } from './diff'
import { isObject, type Json, type JsonObject, type Spec, valueAt, withoutPaths, withValueAt } from './json'
import type { Kind } from './kind'
import { applyPatch } from './merge'
import type { Patch } from './normalise'
import { unownedIn } from './ownership'
import { errorAt, type Problem } from './problem'
import { fieldAt, leavesOf, shapeOf } from './shape'

/** A file that still holds the size or version it was applied with does not undo what the cloud has moved since. */
export function withoutEchoes(kind: Kind, patch: Patch, before: Spec, applied: Spec): Patch {
  const shape = shapeOf(kind.schema)
  const isUnowned = unownedIn(kind, applyPatch(shape, before, patch))
  return leavesOf(shape)
    .filter((leaf) => isUnowned(leaf.path) && valueAt(patch, leaf.path) !== undefined)
    .filter((leaf) => sameValue(leaf, valueAt(patch, leaf.path), valueAt(applied, leaf.path)))
    .reduce((kept, leaf) => withValueAt(kept, leaf.path, undefined), patch)
}

/** The patch, leaving these paths as they are. A map's key keeps its present value, and a list's item its whole list. */
export function withoutIgnored(kind: Kind, patch: Patch, before: Spec, ignored: readonly string[]): Patch {
  const leaves = leavesOf(shapeOf(kind.schema))
  const entriesOf = (map: Json | undefined): JsonObject => (isObject(map) ? map : {})
  return ignored.reduce((kept, path) => {
    const holder = leaves.find((leaf) => path.startsWith(`${leaf.path}.`))
    if (holder?.type !== 'map') return withoutPaths(kept, [holder?.path ?? path])
    const given = valueAt(kept, holder.path)
    if (given === undefined) return kept
    const key = path.slice(holder.path.length + 1)
    const isIt = ([name]: [string, unknown]): boolean => name === key
    const others = Object.entries(entriesOf(given)).filter((entry) => !isIt(entry))
    const present = Object.entries(entriesOf(valueAt(before, holder.path))).filter(isIt)
    return withValueAt(kept, holder.path, Object.fromEntries([...others, ...present]))
  }, patch)
}

export function changesOf(kind: Kind, before: Spec, after: Spec): Change[] {
  return diffSpecs(shapeOf(kind.schema), before, after).map((change) => ({
    ...change,
    effect: kind.effectOf?.(change, before, after) ?? change.effect,
  }))
}

/**
 * A kind may record the first value of what acts only at creation, as an adopted resource may well have it. One that
 * Nodeyard created is known to lack it.
 */
export function refusedFirstValues(kind: Kind, changes: Change[]): Problem[] {
  const shape = shapeOf(kind.schema)
  return changes.flatMap(({ path, effect, before, after }) => {
    const field = fieldAt(shape, path)
    const isOnlyRecorded = before === null && field.writeOnly && field.effect !== 'in-place' && effect === 'in-place'
    if (!isOnlyRecorded || sameValue(field, after, field.default ?? false)) return []
    return errorAt(path, `Acts only when the ${kind.label} is created, and Nodeyard created this one without it.`)
  })
}

/** The changes that no step could carry out. */
export function refusedChanges(kind: Kind, changes: Change[], after: Spec): Problem[] {
  const shape = shapeOf(kind.schema)
  const isUnowned = unownedIn(kind, after)
  const isSwitchedOff = (path: string): boolean =>
    path.split('.').some((_key, index, keys) => {
      const ancestor = keys.slice(0, index + 1).join('.')
      const { toggle, when } = fieldAt(shape, ancestor)
      return (toggle && valueAt(after, ancestor) === undefined) || when?.(after) === false
    })
  const isReplacedAnyway = changes.some((change) => change.effect === 'replace' && change.after !== null)

  return changes.flatMap(({ path, effect, before, after: value }) => {
    const { filled, secret } = fieldAt(shape, path)
    const now = before === null || secret ? '' : ` It is ${JSON.stringify(before)}.`
    if (effect === 'refused') return [errorAt(path, `Cannot be changed once the ${kind.label} exists.${now}`)]
    if (effect === 'replace' && typeof kind.replacement === 'object') return [errorAt(path, kind.replacement.refused)]
    if (value !== null || !filled || isSwitchedOff(path) || isUnowned(path)) return []
    // The cloud gives the successor a value of its own.
    if (effect === 'replace' && isReplacedAnyway) return []
    return [errorAt(path, `Cannot be cleared, as the cloud always holds a value.${now}`)]
  })
}
