import type { Dialect } from '@/lib/core/formats'
import { type Json, type JsonObject, joinPath } from '@/lib/core/json'
import { questionAt } from '@/lib/core/problem'
import type { BlockShape, Shape } from '@/lib/core/shape'
import { argumentsOf } from './dialect'
import type { PlacedProblem } from './found'
import { withNewerSpellings } from './older-spellings'
import type { Place, Source, SourceObject } from './source'

export interface Conformed {
  /** Ready for `normalise`. What is not known has been left out. */
  input: Json | undefined
  places: Map<string, Place>
  /** The values of the arguments that are none of the spec's, by their block's path, a space and their name. */
  strays: Map<string, Source>
  problems: PlacedProblem[]
}

/** Marks a name that is one of the spec's but not one of the tool's, so that `normalise` does not know it. */
const FOREIGN = ' '

/** Kubernetes reads YAML 1.1, where these are booleans. */
const OLD_BOOLEANS = new Map(Object.entries({ yes: true, on: true, no: false, off: false }))

/** Protocol buffers name an enum's absence this way, and the tools pass it on. */
function isUnspecified(shape: Shape | undefined, node: Source): boolean {
  if (shape?.type !== 'string' || node.type !== 'scalar' || shape.key === '*' || shape.multiline) return false
  const word = String(node.value)
  return shape.values ? /(^|_)UNSPECIFIED$/i.test(word) && !shape.values.includes(word) : /^\w+_UNSPECIFIED$/.test(word)
}

/** Gives a tool's arguments the spec's names, notes where each was written, and turns what is unknown into questions. */
export function conform(root: BlockShape, written: Source | undefined, dialect: Dialect | undefined): Conformed {
  const places = new Map<string, Place>()
  const strays = new Map<string, Source>()
  const { source, problems } = withNewerSpellings(written, dialect?.olderSpellings)
  const refuse = (path: string, message: string, at: Place): undefined =>
    void problems.push({ severity: 'error', path, message, at })

  function visit(shape: Shape | undefined, node: Source, path: string): Json | undefined {
    if (!places.has(path)) places.set(path, node.at)
    if (node.type === 'unknown') return void problems.push({ ...node.doubt, path, at: node.at })
    if (node.type === 'scalar') {
      if (dialect && isUnspecified(shape, node)) return undefined
      if (typeof node.value !== 'string') return dialect && node.value === null ? undefined : node.value
      if (node.value.includes('\uFFFD')) return refuse(path, 'Is not in UTF-8. Save the file as UTF-8.', node.at)
      if (shape?.secret && /^<[\w -]+>$/.test(node.value)) {
        return void problems.push({ ...questionAt(path, 'This is a placeholder. What should it be?'), at: node.at })
      }
      return (shape?.type === 'boolean' ? OLD_BOOLEANS.get(node.value.toLowerCase()) : undefined) ?? node.value
    }
    if (node.type === 'list') {
      const [only, second] = node.items
      if (shape?.type === 'block' && only && !second) return visit(shape, only, path)
      // Terraform 0.11 wrote a map as a block.
      if (shape?.type === 'map' && only?.type === 'object' && !second) return visit(shape, only, path)
      const item = shape?.type === 'list' ? shape.item : undefined
      return node.items.map((child, index) => visit(item, child, joinPath(path, index)) ?? null)
    }
    if (shape?.type === 'block') return visitBlock(shape, node, path)
    if (shape?.type === 'list' && shape.item.type === 'block' && !shape.accept) {
      return [visitBlock(shape.item, node, joinPath(path, 0)) ?? {}]
    }
    const item = shape?.type === 'map' ? shape.item : undefined
    return Object.fromEntries([...node.entries].map(([key, child]) => [key, visit(item, child, joinPath(path, key))]))
  }

  function visitBlock(block: BlockShape, node: SourceObject, path: string): JsonObject | undefined {
    const entries = new Map<string, Json>()
    let isSwitchedOff = false
    for (const [name, child] of node.entries) {
      const isOurs = block.fields.find(({ key }) => key === name)
      const field = dialect ? argumentsOf(block, dialect).get(name) : isOurs
      const key = field?.key ?? (isOurs ? name + FOREIGN : name)
      if (!field) strays.set(`${path} ${name}`, child)
      isSwitchedOff ||= Boolean(dialect) && isUnspecified(field, child)
      const value = visit(field, child, joinPath(path, field?.key ?? name))
      if (value !== undefined && entries.has(key)) {
        refuse(joinPath(path, key), `Is given a second time, as "${name}". Keep one of the two.`, child.at)
      } else if (value !== undefined) entries.set(key, value)
      // It still has to be named as an argument that is not used.
      else if (!field && child.type === 'unknown') entries.set(key, null)
    }
    // Left empty, a block that is on or off as a whole would be on, with its defaults.
    return block.toggle && isSwitchedOff && entries.size === 0 ? undefined : Object.fromEntries(entries)
  }

  return { input: source && visit(root, source, ''), places, strays, problems }
}
