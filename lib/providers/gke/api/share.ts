import { setImmediate as nextTurn } from 'node:timers/promises'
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

/** Keeps a filter, which goes into a URL, short. */
const MOST_NAMES = 30

/**
 * Makes one read of the names that callers ask for in the same turn of the event loop. It begins after all of them
 * have asked, so it is as fresh as their own would be.
 */
export function gatherReads<Reply>(
  read: (google: Google, names: string[]) => Promise<Reply>,
): (google: Google, names: string[]) => Promise<Reply> {
  const gathering = new WeakMap<Google, { names: string[]; reply: Promise<Reply> }>()
  return (google, names) => {
    const open = gathering.get(google)
    if (open && open.names.length + names.length <= MOST_NAMES) {
      open.names.push(...names)
      return open.reply
    }
    const all = [...names]
    const reply = nextTurn().then(() => {
      if (gathering.get(google)?.names === all) gathering.delete(google)
      return read(google, all)
    })
    gathering.set(google, { names: all, reply })
    return reply
  }
}
