import { diffSpecs, sameValue } from './diff'
import { changesOf, refusedChanges, withoutIgnored } from './edit'
import { type Declared, declarativeDialect, type SourceFormat } from './formats'
import { isWithin, type Json, type Spec, valueAt, withoutPaths, withValueAt } from './json'
import type { Kind } from './kind'
import { applyPatch, prune, withDefaults } from './merge'
import type { Patch } from './normalise'
import { unownedIn } from './ownership'
import { maskSecrets } from './secrets'
import { type BlockShape, fieldAt, leavesOf, type Shape, shapeOf } from './shape'

/** What a file asks of a resource. */
export interface FileRequest {
  patch: Patch
  format: SourceFormat
  ignoreChanges: readonly string[]
  /** Paths that the files set to something unknown, and that the user chose to leave as they are. */
  leftAlone: readonly string[]
}

/** A resource that exists, with what is remembered of it. */
export interface FileTarget {
  before: Spec
  adopted: boolean
  declared: Declared | null
}

/** A setting that the resource has and keeps, though the files do not set it. */
export interface KeptField {
  path: string
  label: string
  value: Json
  /** `never-set` by the files; `filled` in by the cloud; or `unremovable`, though the files have dropped it. */
  reason: 'never-set' | 'filled' | 'unremovable'
}

export interface FileEdit {
  /** The file's own, with the removal of what it no longer sets, and without what is ignored or assumed. */
  patch: Patch
  /** Values that cannot be read back from an adopted resource, and that it is taken to have. */
  assumed: { path: string; label: string; value: Json }[]
  kept: KeptField[]
  declared: Declared | undefined
}

const overlaps = (path: string, others: readonly string[]): boolean =>
  others.some((other) => isWithin(path, other) || isWithin(other, path))

/** What to remember of a file. `undefined` for a format in which an omitted field keeps its value. */
export function declaredBy(kind: Kind, file: FileRequest, earlier: Declared | null = null): Declared | undefined {
  const { format, leftAlone, ignoreChanges } = file
  if (!declarativeDialect(kind, format)) return undefined
  const shape = shapeOf(kind.schema)
  const set = prune(shape, file.patch)
  const isPending = (path: string): boolean =>
    earlier?.format === format && earlier.paths.includes(path) && overlaps(path, [...leftAlone, ...ignoreChanges])
  const paths = leavesOf(shape).flatMap(({ path }) => (overlaps(path, kind.scopePaths) ? [] : path))
  // A block that is on or off as a whole can be given with nothing in it.
  const toggles = new Set(
    paths.flatMap((path) => togglesAbove(shape, path)).filter((path) => valueAt(file.patch, path)),
  )
  return { format, paths: [...toggles, ...paths.filter((path) => valueAt(set, path) !== undefined || isPending(path))] }
}

function togglesAbove(shape: Shape, path: string): string[] {
  const ancestors = path.split('.').map((_key, index, keys) => keys.slice(0, index + 1).join('.'))
  return ancestors.filter((ancestor) => fieldAt(shape, ancestor).toggle)
}

/** The one reading of a file against a resource, which the Import page and the plan both show. */
export function editFromFile(kind: Kind, target: FileTarget, file: FileRequest): FileEdit {
  const { before } = target
  const shape = shapeOf(kind.schema)
  const heeded = withoutIgnored(kind, withItemDefaults(shape, file, before), before, file.ignoreChanges)
  const unrecorded = changesOf(kind, before, applyPatch(shape, before, heeded)).filter(
    (change) => change.before === null && fieldAt(shape, change.path).writeOnly,
  )
  // Exports spell such a switch out where the tool would take it to be on.
  const off = unrecorded.filter(({ path, after }) => after === false && fieldAt(shape, path).default !== true)
  const assumed = unrecorded
    .filter((change) => target.adopted && change.effect !== 'in-place' && !off.includes(change))
    .map(({ path, label, after }) => ({ path, label, value: after }))
  const asked = withoutPaths(
    heeded,
    [...off, ...assumed].map(({ path }) => path),
  )

  const held = [...kind.scopePaths, ...file.ignoreChanges, ...file.leftAlone]
  const dropped = (target.declared?.format === file.format ? target.declared.paths : []).filter(
    (path) => valueAt(file.patch, path) === undefined && valueAt(before, path) !== undefined && !overlaps(path, held),
  )
  const patch = dropped.reduce((built, path) => withRemoval(kind, file, before, built, path), asked)
  const after = applyPatch(shape, before, patch)
  const isUnowned = unownedIn(kind, after)
  const kept = (file.format === 'yaml' ? [] : leavesOf(shape)).flatMap((leaf): KeptField[] => {
    const { path, label } = leaf
    const value = valueAt(after, path)
    const isSpokenOf = valueAt(file.patch, path) !== undefined || valueAt(patch, path) !== undefined
    if (!value || isSpokenOf || overlaps(path, held) || isUnowned(path) || leaf.local) return []
    const reason = dropped.includes(path) ? 'unremovable' : leaf.filled ? 'filled' : 'never-set'
    return [{ path, label, value: maskSecrets(leaf, value), reason }]
  })
  return { patch, assumed, kept, declared: declaredBy(kind, file, target.declared) }
}

/** A list is replaced whole, so its items are completed as when they were created. The same file then changes nothing. */
function withItemDefaults(shape: BlockShape, { patch, format }: FileRequest, before: Spec): Patch {
  if (format === 'yaml') return patch
  const [bare, completed] = [prune(shape, patch), withDefaults(shape, patch)]
  return leavesOf(shape)
    .filter((leaf) => leaf.type === 'list' && valueAt(bare, leaf.path) !== undefined)
    .filter((leaf) => !sameValue(leaf, valueAt(bare, leaf.path), valueAt(before, leaf.path)))
    .reduce((built, { path }) => withValueAt(built, path, valueAt(completed, path)), patch)
}

/** The patch with one more field removed, unless the cloud would refuse that or it would change nothing. */
function withRemoval(kind: Kind, file: FileRequest, before: Spec, patch: Patch, path: string): Patch {
  const shape = shapeOf(kind.schema)
  const field = fieldAt(shape, path)
  const wanted = applyPatch(shape, before, patch)
  if (field.path !== path || valueAt(wanted, path) === undefined || unownedIn(kind, wanted)(path)) return patch

  const dialect = declarativeDialect(kind, file.format)
  const switchDefault =
    field.type === 'boolean' ? (dialect?.defaults?.(file.patch)[path] ?? field.default ?? field.implied) : undefined
  const value = dialect?.resets?.[path] ?? switchDefault ?? null
  if (value === null && ((field.filled && field.type !== 'block') || valueAt(before, path) === false)) return patch

  const candidate = withValueAt(patch, path, value)
  const after = applyPatch(shape, before, candidate)
  // A kind judges a change against a whole spec, which `wanted` may no longer be.
  const moved = diffSpecs(shape, wanted, after).map((change) => change.path)
  const changes = changesOf(kind, before, after).filter((change) => moved.includes(change.path))
  // An export leaves secrets out, and importing it must not rebuild the machines.
  const rebuildsOverSecret = field.secret && changes.some(({ effect }) => effect !== 'in-place')
  return rebuildsOverSecret || refusedChanges(kind, changes, after).length > 0 ? patch : candidate
}
