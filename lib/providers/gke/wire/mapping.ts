import { type Json, type JsonObject, type Spec, valueAt, withValueAt } from '@/lib/core/json'

/** Turns a value that is set into the SDK's form, and back. */
export interface Codec {
  send(value: Json): Json
  read(value: Json): Json | undefined
}

/** A field's path in the spec, its path in the API's message, and how its value differs there. */
export type Mapping = [spec: string, api: string, codec?: Codec]

/** The SDK gives an int64 as a string. */
export const int64: Codec = { send: (value) => value, read: (value) => Number(value) || undefined }

export const boolValue: Codec = { send: (value) => ({ value }), read: (wrapper) => valueAt(wrapper, 'value') }

export const duration: Codec = {
  send(value) {
    const total = Number.parseFloat(String(value))
    return { seconds: Math.floor(total), nanos: Math.round((total % 1) * 1e9) }
  },
  read: (value) => `${Number(valueAt(value, 'seconds') ?? 0) + Number(valueAt(value, 'nanos') ?? 0) / 1e9}s`,
}

export function listOf(mappings: Mapping[]): Codec {
  return {
    send: (items) => (items as Spec[]).map((item) => sendFields(mappings, item, {})),
    read: (items) => (items as JsonObject[]).map((item) => readFields(mappings, item)),
  }
}

/** Protocol buffers cannot tell these from a field that was never set. */
const isUnset = (value: Json | undefined): value is undefined | null =>
  !value || (typeof value === 'string' && /^([A-Z_]+_)?UNSPECIFIED$/.test(value))

export function readFields(mappings: Mapping[], message: object): Spec {
  let spec: Spec = {}
  for (const [path, apiPath, codec] of mappings) {
    const value = valueAt(message as JsonObject, apiPath)
    if (!isUnset(value)) spec = withValueAt(spec, path, codec ? codec.read(value) : value)
  }
  return spec
}

/** Writes the spec's fields over a message. What the mappings do not name stays as it is. */
export function sendFields(mappings: Mapping[], spec: Spec, base: object): JsonObject {
  let message = base as JsonObject
  for (const [path, apiPath, codec] of mappings) {
    const value = valueAt(spec, path) ?? undefined
    if (value === undefined && isUnset(valueAt(message, apiPath))) continue
    message = withValueAt(message, apiPath, value !== undefined && codec ? codec.send(value) : value)
  }
  return message
}
