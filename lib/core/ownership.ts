import { type Change, diffSpecs, sameValue } from './diff'
import { isWithin, type Spec, valueAt, withValueAt } from './json'
import type { Kind } from './kind'
import { presentSpec, prune } from './merge'
import { leavesOf, shapeOf } from './shape'

/** Tells the paths that an autoscaler or auto-upgrade moves under this spec. */
export function unownedIn(kind: Kind, spec: Spec): (path: string) => boolean {
  const paths = kind.unowned?.(spec) ?? []
  return (path) => kind.watchOnly !== undefined || paths.some((unowned) => isWithin(path, unowned))
}

/** What has moved since it was applied, on the fields that the user owns. */
export function driftOf(kind: Kind, applied: Spec | null, observed: Spec): Change[] {
  if (!applied) return []
  const shape = shapeOf(kind.schema)
  const present = presentSpec(shape, observed, applied)
  const isUnowned = unownedIn(kind, present)
  return diffSpecs(shape, applied, present).filter((change) => !isUnowned(change.path))
}

export interface OperationResult {
  /** Null for a resource that the operation created. */
  before: Spec | null
  after: Spec
  /** The paths that the user asked for. */
  claims: string[]
  succeeded: boolean
  /** The paths that its steps give a value only for the while. */
  interim?: string[]
}

/**
 * The applied spec once an operation has ended. What the operation moved, on purpose or as a side effect, is not
 * drift. What had drifted before it and was not asked for still is, and so is what it left half-way.
 */
export function appliedAfter(kind: Kind, applied: Spec, observed: Spec, ended: OperationResult): Spec {
  const shape = shapeOf(kind.schema)
  const { before, after, claims, succeeded, interim = [] } = ended
  const wasUnowned = unownedIn(kind, before ?? {})
  const isUnowned = unownedIn(kind, presentSpec(shape, observed, after))
  let result = applied
  for (const leaf of leavesOf(shape)) {
    const { path } = leaf
    const seen = valueAt(observed, path)
    if (seen === undefined && !claims.includes(path) && valueAt(result, path) === undefined) continue
    const moved =
      before === null || (!isUnowned(path) && (wasUnowned(path) || !sameValue(leaf, valueAt(before, path), seen)))
    if (succeeded && claims.includes(path)) result = withValueAt(result, path, valueAt(after, path))
    else if (moved && !leaf.writeOnly && (succeeded || !interim.includes(path)))
      result = withValueAt(result, path, seen)
  }
  return prune(shape, result)
}
