import { isObject, type Json } from '@/lib/core/json'

/** A value on one line: lists with commas, maps and blocks as `key=value`. */
export function inlineValue(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(inlineValue).join(value.some(isObject) ? '; ' : ', ')
  if (!isObject(value)) return String(value ?? '')
  return Object.entries(value)
    .map(([key, item]) => `${key}=${typeof item === 'object' && item ? `(${inlineValue(item)})` : item}`)
    .join(', ')
}
