import { AsyncLocalStorage } from 'node:async_hooks'
import { CloudError } from '@/lib/core/cloud-error'

/** Throws a `CloudError` when the write may no longer be sent. */
type Check = () => Promise<void>

interface Permit {
  check: Check
  onPartWay?(): void
  hasWritten: boolean
}

// On globalThis, as are the connections that consult it.
const shared = globalThis as { nodeyardPermits?: AsyncLocalStorage<Permit> }
shared.nodeyardPermits ??= new AsyncLocalStorage()
const permits = shared.nodeyardPermits

/**
 * The only way to write to a cloud. `check` runs just before each write that `work` sends. `onPartWay` is called when
 * `work` goes on to another call after a write: should it fail from then on, it has still changed something.
 */
export function withWritePermit<Result>(
  check: Check,
  work: () => Promise<Result>,
  onPartWay?: () => void,
): Promise<Result> {
  return permits.run({ check, onPartWay, hasWritten: false }, work)
}

/** For any call, and for a read that someone else sends on the caller's behalf. */
export function noteCall(): void {
  const permit = permits.getStore()
  if (permit?.hasWritten) permit.onPartWay?.()
}

export async function permitCall({ action, write }: { action: string; write: boolean }): Promise<void> {
  noteCall()
  if (!write) return
  const permit = permits.getStore()
  if (!permit)
    throw new CloudError('failed', `Nodeyard stopped the call ${action}, as no applied plan asks for a write.`)
  await permit.check()
  permit.hasWritten = true
}
