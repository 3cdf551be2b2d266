import { isObject, type Json, type Spec } from './json'
import type { BlockShape, Shape } from './shape'

/** Shown in place of a secret. Sent back, it means "unchanged". */
export const MASK = '********'

/** Every secret value replaced, or removed where `replace` answers `undefined`. */
export function mapSecrets<T extends Json | undefined>(
  shape: Shape,
  value: T,
  replace: (secret: string, path: string) => string | undefined,
): T {
  if (shape.secret && typeof value === 'string' && value !== '') return replace(value, shape.path) as T
  if (shape.type !== 'block' || !isObject(value)) return value
  const entries = Object.entries(value).map(([key, item]) => {
    const child = shape.fields.find((known) => known.key === key)
    return [key, child ? mapSecrets(child, item, replace) : item]
  })
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined)) as T
}

export function maskSecrets<T extends Json | undefined>(shape: Shape, value: T): T {
  return mapSecrets(shape, value, () => MASK)
}

export function secretsIn(shape: BlockShape, spec: Spec): string[] {
  const found: string[] = []
  mapSecrets(shape, spec, (secret) => void found.push(secret))
  return found
}

const SHORTEST_SCRUBBED = 4

/** Removes secrets from text that a cloud wrote, which may repeat our request in any of its encodings. */
export function scrub(message: string, secrets: readonly string[]): string {
  const spellings = secrets
    .flatMap((secret) => [secret, ...secret.split('\n').filter((line) => line.length >= 16)])
    .filter((secret) => secret.length >= SHORTEST_SCRUBBED)
    .flatMap(spellingsOf)
    .sort((a, b) => b.length - a.length)
  return spellings.reduce((clean, spelling) => clean.replaceAll(spelling, MASK), message)
}

function spellingsOf(secret: string): string[] {
  const escaped = (value: string): string => JSON.stringify(value).slice(1, -1)
  const base64 = btoa(Array.from(new TextEncoder().encode(secret), (byte) => String.fromCharCode(byte)).join(''))
  const inForm = new URLSearchParams({ '': secret }).toString().slice(1)
  return [secret, escaped(secret), escaped(escaped(secret)), encodeURIComponent(secret), inForm, base64]
}

/**
 * Masks these parameters' values in a message that repeats a JSON request, however many times it has been quoted. It
 * is for what a driver reads from the cloud to carry over, which nobody else knows to be a secret.
 */
export function maskParameters(message: string, names: readonly string[]): string {
  return message.replace(new RegExp(String.raw`((?:${names.join('|')})\\*"\s*:\s*\\*")[^"\\]*`, 'g'), `$1${MASK}`)
}
