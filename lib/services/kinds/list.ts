import { jsonSchemaOf } from '@/lib/core/json-schema'
import { kinds, providers } from '@/lib/providers/specs'
import { pageWithin } from '../paging'
import type { Page, ShortListQuery } from '../view-parts'
import type { KindView, ProviderView } from './views'

export function listKinds(input: ShortListQuery = {}): Page<KindView> {
  return pageWithin(kinds, input, ({ id, provider, label, category, schema, verbs = [] }) => ({
    kind: id,
    provider,
    label,
    category,
    schema: jsonSchemaOf(schema),
    verbs: verbs.map((verb) => ({ id: verb.id, label: verb.label, target: verb.target })),
  }))
}

export function listProviders(input: ShortListQuery = {}): Page<ProviderView> {
  return pageWithin(providers, input, ({ id, label, account }) => ({
    provider: id,
    label,
    schema: jsonSchemaOf(account),
  }))
}
