import { EventEmitter, once } from 'node:events'

/** A listing is in memory until it is stored, at about 1 kB a node. */
export const MOST_NODES_AT_ONCE = 60_000
export const NEVER_WAITS_BELOW_NODES = 1000

let nodesAtOnce = 0
const room = new EventEmitter<{ free: [] }>().setMaxListeners(0)

/** Lists a large account once this process has room for it, or after `patienceMs`, as the others may be hanging. */
export async function withRoomFor<Result>(
  nodes: number,
  patienceMs: number,
  list: () => Promise<Result>,
): Promise<Result> {
  const isFull = (): boolean => nodesAtOnce > 0 && nodesAtOnce + nodes > MOST_NODES_AT_ONCE
  if (nodes >= NEVER_WAITS_BELOW_NODES && isFull()) {
    const patience = new AbortController()
    const timer = setTimeout(() => patience.abort(), patienceMs)
    while (isFull() && !patience.signal.aborted) await once(room, 'free', { signal: patience.signal }).catch(() => {})
    clearTimeout(timer)
  }
  nodesAtOnce += nodes
  try {
    return await list()
  } finally {
    nodesAtOnce -= nodes
    room.emit('free')
  }
}
