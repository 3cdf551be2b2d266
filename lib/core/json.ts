export type Json = string | number | boolean | null | Json[] | JsonObject
export type JsonObject = { [key: string]: Json | undefined }

/** A resource's arguments, under their documented names. An absent key is unset. */
export type Spec = JsonObject

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function joinPath(parent: string, key: string | number): string {
  return parent === '' ? String(key) : `${parent}.${key}`
}

export function isWithin(path: string, ancestor: string): boolean {
  return path === ancestor || path.startsWith(`${ancestor}.`)
}

export function valueAt(root: Json | undefined, path: string): Json | undefined {
  let value = root
  for (const key of path.split('.')) {
    if (Array.isArray(value)) value = value[Number(key)]
    else value = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined
    if (value === undefined) break
  }
  return value
}

/** A copy with the value at a path of block keys set, or removed when it is `undefined`. */
export function withValueAt(root: JsonObject, path: string, value: Json | undefined): JsonObject {
  const [key = '', ...rest] = path.split('.')
  const present = root[key]
  const next = rest.length === 0 ? value : withValueAt(isObject(present) ? present : {}, rest.join('.'), value)
  if (next !== undefined) return { ...root, [key]: next }
  const { [key]: _removed, ...others } = root
  return others
}

/** A copy without the values at these paths of block keys. */
export function withoutPaths(root: JsonObject, paths: readonly string[]): JsonObject {
  return paths.reduce(
    (rest, path) => (valueAt(rest, path) === undefined ? rest : withValueAt(rest, path, undefined)),
    root,
  )
}

/** JSON with sorted keys, so that equal values give equal text. */
export function stableJson(value: unknown): string {
  return JSON.stringify(value ?? null, (_key, item: unknown) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  )
}

/** Every string value inside, replaced. Keys are left alone. */
export function mapStrings<T extends Json | undefined>(value: T, replace: (text: string) => string): T {
  if (typeof value === 'string') return replace(value) as T
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, replace)) as T
  if (!isObject(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, replace)])) as T
}
