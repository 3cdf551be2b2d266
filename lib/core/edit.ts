import { type Change, diffSpecs, sameValue } from './diff'
import { type Spec, valueAt, withValueAt } from './json'
import type { Kind } from './kind'
import { applyPatch, prune } from './merge'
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

/** The fields that an edit changes, and that someone else has changed since it began at `from`. */
export function editConflicts(kind: Kind, from: Patch, before: Spec, after: Spec): Problem[] {
  const shape = shapeOf(kind.schema)
  const started = prune(shape, from)
  const isUnowned = unownedIn(kind, before)
  return diffSpecs(shape, before, after).flatMap(({ path, before: present }) => {
    const leaf = fieldAt(shape, path)
    if (leaf.secret || isUnowned(path) || sameValue(leaf, valueAt(started, path), present)) return []
    const shown = present === null ? 'unset' : JSON.stringify(present)
    return [errorAt(path, `Changed by someone else since you began. It is now ${shown}.`)]
  })
}

export function changesOf(kind: Kind, before: Spec, after: Spec): Change[] {
  return diffSpecs(shapeOf(kind.schema), before, after).map((change) => ({
    ...change,
    effect: kind.effectOf?.(change, before, after) ?? change.effect,
  }))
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

  return changes.flatMap(({ path, effect, before, after: value }) => {
    const { filled, secret } = fieldAt(shape, path)
    const now = before === null || secret ? '' : ` It is ${JSON.stringify(before)}.`
    if (effect === 'refused') return [errorAt(path, `Cannot be changed once the ${kind.label} exists.${now}`)]
    if (effect === 'replace' && typeof kind.replacement === 'object') return [errorAt(path, kind.replacement.refused)]
    if (value !== null || !filled || isSwitchedOff(path) || isUnowned(path)) return []
    return [errorAt(path, `Cannot be cleared, as the cloud always holds a value.${now}`)]
  })
}
