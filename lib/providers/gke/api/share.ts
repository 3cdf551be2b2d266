import type { Google } from './client'

const inFlight = new WeakMap<Google, Map<string, Promise<unknown>>>()

/**
 * Lets concurrent callers share one request. Use it only for catalogs: a shared request may have begun before the
 * caller asked, so it could miss a change to a resource.
 */
export function shareRead<Reply>(google: Google, key: string, read: () => Promise<Reply>): Promise<Reply> {
  const reads = inFlight.get(google) ?? new Map<string, Promise<unknown>>()
  const reply = reads.get(key) ?? read().finally(() => reads.delete(key))
  inFlight.set(google, reads.set(key, reply))
  return reply as Promise<Reply>
}
