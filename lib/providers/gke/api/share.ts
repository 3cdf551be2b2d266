import type { Google } from './google'

const inFlight = new WeakMap<Google, Map<string, Promise<unknown>>>()

/**
 * Callers who ask the same at once, as the plans of one folder do, share one reply. Only for what is on sale:
 * a read of a resource must begin after it was asked for.
 */
export function shareRead<Reply>(google: Google, key: string, read: () => Promise<Reply>): Promise<Reply> {
  const reads = inFlight.get(google) ?? new Map<string, Promise<unknown>>()
  const reply = reads.get(key) ?? read().finally(() => reads.delete(key))
  inFlight.set(google, reads.set(key, reply))
  return reply as Promise<Reply>
}
