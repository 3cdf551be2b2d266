import { AsyncLocalStorage } from 'node:async_hooks'
import { CloudError } from '@/lib/core/cloud-error'

/** Throws a `CloudError` when the write may no longer be sent. */
type Check = () => Promise<void>

// On globalThis, as are the connections that consult it.
const shared = globalThis as { nodeyardPermits?: AsyncLocalStorage<Check> }
shared.nodeyardPermits ??= new AsyncLocalStorage()
const permits = shared.nodeyardPermits

/** The only way to write to a cloud. `check` runs just before each write that `work` sends. */
export function withWritePermit<Result>(check: Check, work: () => Promise<Result>): Promise<Result> {
  return permits.run(check, work)
}

export async function requireWritePermit(action: string): Promise<void> {
  const check = permits.getStore()
  if (!check)
    throw new CloudError('failed', `Nodeyard stopped the call ${action}, as no applied plan asks for a write.`)
  await check()
}
