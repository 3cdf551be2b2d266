import type { OlderSpelling } from '@/lib/core/formats'
import type { PlacedProblem } from './found'
import { blockAt, objectOf, type Source, textAt } from './source'

type Respelt = { source: Source | undefined; problems: PlacedProblem[] }

/** Sets or removes an argument. A block that this leaves empty goes too. */
function withArgument(block: Source, [key = '', ...rest]: string[], value: Source | undefined): Source {
  const object = blockAt(block)
  if (object?.type !== 'object') return block
  const inner = rest.length > 0 ? withArgument(object.entries.get(key) ?? objectOf([], object.at), rest, value) : value
  const entries = new Map(object.entries)
  if (!inner || (inner.type === 'object' && inner.entries.size === 0)) entries.delete(key)
  else entries.set(key, inner)
  return objectOf(entries, object.at)
}

/** None for an argument that is unset, `null` or empty. */
function valuesAt(source: Source, path: string): Source[] {
  const node = blockAt(source, ...path.split('.'))
  const values = node?.type === 'list' ? node.items : node ? [node] : []
  return values.filter((value) => value.type !== 'scalar' || textAt(value))
}

function respell(source: Source, spelling: OlderSpelling): Respelt {
  const { older, newer, isEntry, saysNothing, agrees = (one, other) => one === other } = spelling
  const value = blockAt(source, ...older.split('.'))
  const rest = withArgument(source, older.split('.'), undefined)
  if (!value) return { source: rest, problems: [] }
  const text = textAt(value)
  const present = valuesAt(source, newer).map((item) => textAt(item))
  const report = (message: string): Respelt => ({
    source: rest,
    problems: [{ severity: 'error', path: newer, message, at: value.at }],
  })

  if (value.type === 'unknown' && value.doubt.severity === 'error') return report(value.doubt.message)
  if (value.type === 'scalar' && !text) return { source: rest, problems: [] }
  if (present.length === 0) {
    const moved: Source = isEntry ? { type: 'list', items: [value], at: value.at } : value
    return { source: text && saysNothing?.(text) ? rest : withArgument(rest, newer.split('.'), moved), problems: [] }
  }
  // What is not known cannot be compared, and the newer argument is the one that counts.
  if (!text || present.some((other) => other === undefined || agrees(text, other)))
    return { source: rest, problems: [] }
  return report(`Contradicts the deprecated "${older}", which is ${text.slice(0, 80)}. Keep only "${newer}".`)
}

/** A resource's arguments with each deprecated one under its present name, and still on its own line. */
export function withNewerSpellings(source: Source | undefined, spellings: OlderSpelling[] = []): Respelt {
  return spellings.reduce<Respelt>(
    (sofar, spelling) => {
      const next = sofar.source && respell(sofar.source, spelling)
      return next ? { source: next.source, problems: [...sofar.problems, ...next.problems] } : sofar
    },
    { source, problems: [] },
  )
}
