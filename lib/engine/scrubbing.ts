import { CloudError, isCloudError } from '@/lib/core/cloud-error'
import type { Connection } from '@/lib/core/driver'
import { scrub } from '@/lib/core/secrets'

const LONGEST_MESSAGE = 2000

/** A copy of an error that is safe to store, log and show: no secret, and no cause that might hold the request. */
export function scrubError(error: unknown, secrets: readonly string[]): Error {
  const clean = (text: string): string =>
    scrub(text, secrets).replaceAll('\0', '').slice(0, LONGEST_MESSAGE).toWellFormed()
  if (isCloudError(error)) return new CloudError(error.type, clean(error.message), error.detail)
  const copy = new Error(clean(error instanceof Error ? error.message : String(error)))
  if (error instanceof Error && error.stack) copy.stack = scrub(error.stack, secrets)
  return copy
}

/** The same connection, but nothing that its methods throw can hold the account's credentials. */
export function scrubbing(connection: Connection, secrets: readonly string[]): Connection {
  return new Proxy(connection, {
    get(target, key) {
      const member: unknown = Reflect.get(target, key)
      if (typeof member !== 'function') return member
      return async (...given: unknown[]) => {
        try {
          return await member.apply(target, given)
        } catch (error) {
          throw scrubError(error, secrets)
        }
      }
    },
  })
}
