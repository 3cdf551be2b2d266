import { jsonSchemaOf } from '@/lib/core/json-schema'
import { errorAt } from '@/lib/core/problem'
import { kinds, providers } from '@/lib/providers/specs'
import { invalid } from '../errors'
import { parseInput } from '../input'
import type { Page } from '../view-parts'
import { type DefinitionQuery, definitionQuery, type KindView, type ProviderView } from './views'

/** A page's cursor is the id of its first item. */
function pageFrom<Definition extends { id: string }, Item>(
  all: Definition[],
  input: DefinitionQuery,
  view: (definition: Definition) => Item,
): Page<Item> {
  const { limit, cursor } = parseInput(definitionQuery, input)
  const start = cursor ? all.findIndex(({ id }) => id === cursor) : 0
  if (start < 0) throw invalid([errorAt('cursor', 'Not a cursor that this list gave out.')])
  return {
    items: all.slice(start, start + limit).map(view),
    total: all.length,
    nextCursor: all[start + limit]?.id ?? null,
  }
}

export function listKinds(input: DefinitionQuery = {}): Page<KindView> {
  return pageFrom(kinds, input, ({ id, provider, label, category, schema, verbs = [] }) => ({
    kind: id,
    provider,
    label,
    category,
    schema: jsonSchemaOf(schema),
    verbs: verbs.map((verb) => ({ id: verb.id, label: verb.label, target: verb.target })),
  }))
}

export function listProviders(input: DefinitionQuery = {}): Page<ProviderView> {
  return pageFrom(providers, input, ({ id, label, account }) => ({
    provider: id,
    label,
    schema: jsonSchemaOf(account),
  }))
}
