import { isObject, type Json } from '@/lib/core/json'
import type { Shape } from '@/lib/core/shape'

/** A copy with a value set at a path that `hasField`. `null` leaves the field out, as if the file had not named it. */
export function withAnswer(shape: Shape, present: Json | undefined, path: string, value: Json): Json | undefined {
  if (path === '') return value === null ? undefined : fromText(shape, value)
  const [key = '', ...rest] = path.split('.')
  const object = isObject(present) ? present : {}
  if (shape.type === 'map') return { ...object, [path]: value ?? undefined }
  if (shape.type === 'list') {
    const items = Array.isArray(present) ? present : []
    const index = Math.min(Number(key), items.length)
    return items.toSpliced(index, 1, withAnswer(shape.item, items[index], rest.join('.'), value) ?? null)
  }
  const field = shape.type === 'block' && shape.fields.find((known) => known.key === key)
  return field ? { ...object, [key]: withAnswer(field, object[key], rest.join('.'), value) } : present
}

/** On a command line a list is `a,b`, and a map is `k=v,l=w`. */
function fromText(shape: Shape, value: Json): Json {
  if (typeof value !== 'string' || (shape.type !== 'list' && shape.type !== 'map')) return value
  const items = value.split(',').filter((item) => item !== '')
  if (shape.type === 'list') return items
  const pairs = items.map((item) => /^([^=]+)=(.*)$/s.exec(item)?.slice(1))
  return pairs.every((pair) => pair !== undefined) ? Object.fromEntries(pairs) : value
}
