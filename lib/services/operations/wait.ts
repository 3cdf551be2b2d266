import { once } from 'node:events'
import type { Caller } from '../caller'
import { openFeed } from '../changes/feed'
import { parseId } from '../input'
import { getOperation } from './get'
import type { OperationView } from './views'

export const isSettled = ({ state }: OperationView): boolean => state !== 'queued' && state !== 'running'

/** The operation once it has ended or needs a person, or as it stands when `signal` aborts. */
export async function waitForOperation(caller: Caller, id: string, signal: AbortSignal): Promise<OperationView> {
  const event = parseId(id, 'operation').toLowerCase()
  for (;;) {
    // Listening first, so that an end between the look and the wait is not missed.
    const ended = once((await openFeed()).endings, event, { signal }).catch(() => {})
    const operation = await getOperation(caller, id)
    if (isSettled(operation) || signal.aborted) return operation
    await ended
  }
}
