import type { CloudIdentity, Dialect } from '@/lib/core/formats'
import { isObject, type Json, type JsonObject, type Spec, valueAt, withoutPaths } from '@/lib/core/json'
import type { Kind } from '@/lib/core/kind'
import { prune } from '@/lib/core/merge'
import { mapSecrets } from '@/lib/core/secrets'
import { type Shape, shapeOf } from '@/lib/core/shape'
import { namesOf } from '../dialect'

export interface Exportable {
  kind: Kind
  name: string
  account?: string
  /** Its secrets may be masked, references or plain. None of them is written. */
  spec: Spec
  /** Unset for a resource that does not exist yet. */
  cloud?: CloudIdentity
}

/** Something that an export leaves out, and why. */
export type Omission = { path: string; message: string }

/** One resource's text, without its notes. */
export type Written = { text: string; omissions: Omission[] }

/** What any format may write of a resource: no secret, and nothing that the cloud moves by itself. */
export function exportedSpec({ kind, spec, cloud }: Exportable): { spec: Spec; omissions: Omission[] } {
  const shape = shapeOf(kind.schema)
  const omissions: Omission[] = []
  const open = mapSecrets(shape, spec, (_secret, path) => void omissions.push({ path, message: 'It is a secret.' }))
  const moved = ((cloud && kind.unowned?.(spec)) || []).filter((path) => valueAt(open, path) !== undefined)
  omissions.push(...moved.map((path) => ({ path, message: 'An autoscaler or an automatic upgrade moves it.' })))
  return { spec: prune(shape, withoutPaths(open, moved)), omissions }
}

/** A value in a tool's names and forms, with what the writer needs to lay it out. */
export type Argument = { name: string; value: Json; shape: Shape | undefined }

export function inDialect(
  kind: Kind,
  spec: Spec,
  dialect: Dialect,
  tool: string,
): { spec: Spec; omissions: Omission[] } {
  const unsayable = [...(dialect.absent ?? []), ...(dialect.unwritten ?? [])]
  const omissions = [
    ...unsayable.map((path) => ({ path, message: `${tool} has no argument for it.` })),
    ...(dialect.excluded?.(spec) ?? []),
  ].filter(({ path }) => valueAt(spec, path) !== undefined)
  const kept = prune(
    shapeOf(kind.schema),
    withoutPaths(
      spec,
      omissions.map(({ path }) => path),
    ),
  )
  return { spec: dialect.write?.(kept) ?? kept, omissions }
}

/** A block's arguments, in the schema's order. Those that a dialect added come first. */
export function argumentsIn(shape: Shape | undefined, block: JsonObject, dialect: Dialect): Argument[] {
  const fields = shape?.type === 'block' ? shape.fields : []
  const added = Object.keys(block).filter((key) => !fields.some((field) => field.key === key))
  return [
    ...added.sort().map((key) => ({ name: key, value: block[key], shape: undefined })),
    ...fields.map((field) => ({
      name: namesOf(field, dialect)[0] ?? field.key,
      value: block[field.key],
      shape: field,
    })),
  ].flatMap(({ value, ...argument }) => (value === undefined ? [] : [{ ...argument, value }]))
}

/** For YAML. Maps are used so that keys that look like numbers keep their order. */
export function ordered(shape: Shape | undefined, value: Json, dialect: Dialect, blocksAsLists = false): unknown {
  const inner = (child: Shape | undefined, item: Json): unknown => ordered(child, item, dialect, blocksAsLists)
  if (Array.isArray(value)) return value.map((item) => inner(shape?.type === 'list' ? shape.item : undefined, item))
  if (!isObject(value)) return value
  return new Map(
    argumentsIn(shape, value, dialect).map(({ name, shape: field, value: item }) => {
      // Crossplane's own blocks, such as a selector, are always objects.
      const isListed = blocksAsLists && field?.type === 'block' && !field.local
      return [name, isListed ? [inner(field, item)] : inner(field, item)]
    }),
  )
}
