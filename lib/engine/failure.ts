import { isCloudError } from '@/lib/core/cloud-error'
import type { Failure } from '@/lib/core/operation'
import { log } from '@/lib/store/log'

/** For an error that has been scrubbed. One that no driver meant to throw is logged with its stack. */
export function failureOf(error: unknown, context: object): Failure {
  if (isCloudError(error)) return { ...error.detail, type: error.type, message: error.message }
  log.error({ ...context, err: error }, 'unexpected error from a driver')
  return { type: 'internal', message: error instanceof Error ? error.message : String(error) }
}
