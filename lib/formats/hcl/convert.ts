import type { Place, Source } from '../source'
import { asList, entriesOf, isSequence, Unknown, type Value } from './value'

export function valueFrom(source: Source): Value {
  if (source.type === 'scalar') return source.numeric ? Number(source.value) : source.value
  if (source.type === 'list') return source.items.map(valueFrom)
  if (source.type === 'unknown') return new Unknown(source.doubt, source.at)
  return new Map([...source.entries].map(([key, item]) => [key, valueFrom(item)]))
}

export function sourceFrom(value: Value, at: Place): Source {
  if (value instanceof Unknown) {
    return { type: 'unknown', doubt: value.doubt, at: value.doubt.severity === 'error' ? value.at : at }
  }
  if (isSequence(value)) return { type: 'list', items: asList(value).map((item) => sourceFrom(item, at)), at }
  if (!(value instanceof Map)) return { type: 'scalar', value, at }
  return { type: 'object', entries: new Map(entriesOf(value).map(([key, item]) => [key, sourceFrom(item, at)])), at }
}
