import type { Dialect } from '@/lib/core/formats'
import { isWithin } from '@/lib/core/json'
import type { BlockShape, Shape } from '@/lib/core/shape'

/** What a tool calls a field: nothing, when it has no such argument. */
export function namesOf(field: Shape, dialect: Dialect): string[] {
  if (dialect.absent?.includes(field.path)) return []
  const own = dialect.snakeCase ? field.key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`) : field.key
  return dialect.renamed?.[field.path] ?? [own]
}

const indexes = new WeakMap<Dialect, WeakMap<Shape, Map<string, Shape>>>()

/** A block's fields, by the tool's names for them. */
export function argumentsOf(block: BlockShape, dialect: Dialect): Map<string, Shape> {
  const ofDialect = indexes.get(dialect) ?? new WeakMap<Shape, Map<string, Shape>>()
  const index =
    ofDialect.get(block) ??
    new Map(block.fields.flatMap((field) => namesOf(field, dialect).map((name) => [name, field] as const)))
  indexes.set(dialect, ofDialect.set(block, index))
  return index
}

/** The spec's path for one in the tool's names, which may step into a single block as `[0]`. A map or list is one field. */
export function specPathOf(root: Shape, names: string[], dialect: Dialect): string | undefined {
  const respelt = dialect.olderSpellings?.find(({ older }) =>
    isWithin(older, names.filter((name) => name !== '0').join('.')),
  )
  let shape: Shape | undefined = root
  for (const name of respelt?.newer.split('.') ?? names) {
    if (shape?.type === 'block' && name !== '0') shape = argumentsOf(shape, dialect).get(name)
  }
  return shape?.path
}
