import { joinPath } from '@/lib/core/json'
import { normalise } from '@/lib/core/normalise'
import { errorAt, NAME_PATH, type Problem } from '@/lib/core/problem'
import { shapeOf } from '@/lib/core/shape'
import { didYouMean, listWords } from '@/lib/core/words'
import { findKind, kinds } from '@/lib/providers/specs'
import { type Draft, placeProblem } from './draft'
import { jsonOf, type Place, ReadError, type Source, sourceAt, textAt } from './source'

const KEYS = ['kind', 'name', 'account', 'spec', 'delete']

/** One document in Nodeyard's own format. */
export function readResourceFile(document: Source): Draft {
  const id = textAt(document, 'kind')
  const kind = findKind(id ?? '')
  const ids = kinds.map((known) => known.id)
  if (document.type !== 'object' || id === undefined) throw new ReadError('This document has no "kind".', document.at)
  if (!kind) {
    const hint = didYouMean(id, ids) || ` The kinds are ${listWords(ids)}.`
    throw new ReadError(`There is no kind ${JSON.stringify(id)}.${hint}`, sourceAt(document, 'kind')?.at ?? document.at)
  }
  const spec = sourceAt(document, 'spec')
  const places = new Map<string, Place>([[NAME_PATH, sourceAt(document, 'name')?.at ?? document.at]])
  if (spec) record(spec, '', places)
  const { patch, problems } = normalise(shapeOf(kind.schema), spec && jsonOf(spec))
  const strays: Problem[] = [...document.entries.keys()]
    .filter((key) => !KEYS.includes(key))
    .map((key) => errorAt('', `${JSON.stringify(key)} does not belong at the top level.${didYouMean(key, KEYS)}`))
  const name = textAt(document, 'name') ?? ''
  const draft = { ...document.at, name, places }
  return {
    ...draft,
    key: `${document.at.file}:${document.at.line}`,
    kind: kind.id,
    account: textAt(document, 'account'),
    spec: patch,
    delete: textAt(document, 'delete') === 'true' || undefined,
    problems: [...strays, ...problems].map((problem) => placeProblem(draft, problem)),
  }
}

function record(node: Source, path: string, places: Map<string, Place>): void {
  places.set(path, node.at)
  const children = node.type === 'object' ? node.entries : node.type === 'list' ? node.items.entries() : []
  for (const [key, child] of children) record(child, joinPath(path, key), places)
}
