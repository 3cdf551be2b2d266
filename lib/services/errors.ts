import { explainOutage, wasParentRemoved } from '@/db/failure'
import { DATABASE_OUTAGE, isCloudError } from '@/lib/core/cloud-error'
import type { JsonObject } from '@/lib/core/json'
import { isBlocking, type Problem } from '@/lib/core/problem'
import type { RailRefusal } from '@/lib/core/refusal'
import { log } from '@/lib/store/log'

export const ERROR_STATUS = {
  malformed: 400,
  unauthenticated: 401,
  forbidden: 403,
  /** The plan is now listed for a second person. */
  'needs-approval': 403,
  'not-found': 404,
  conflict: 409,
  stale: 409,
  /** `resourceId` names what to adopt. */
  'not-adopted': 409,
  'too-large': 413,
  invalid: 422,
  'rate-limited': 429,
  internal: 500,
  /** The cloud refused, or could not be reached. */
  cloud: 502,
  /** The database is out of reach, or its disk is full. */
  unavailable: 503,
} as const

export type ErrorCode = keyof typeof ERROR_STATUS

/** An error as a transport hands it on. */
export type Refusal = { code: ErrorCode; message: string; problems: Problem[]; extra: JsonObject }

export class ServiceError extends Error {
  override readonly name = 'ServiceError'

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly problems: Problem[] = [],
    readonly extra: JsonObject = {},
  ) {
    super(message)
  }
}

/** A refusal for want of a role, or by a guard rail. These are audited. */
export class Denial extends ServiceError {
  readonly isDenial = true

  constructor(
    code: 'forbidden' | 'not-found',
    message: string,
    readonly accountId?: string,
    extra: JsonObject = {},
  ) {
    super(code, message, [], extra)
  }
}

export const refusedByRail = ({ code, message }: RailRefusal, accountId: string): Denial =>
  new Denial('forbidden', message, accountId, { refusalCode: code })

export function isDenial(error: unknown): error is Denial {
  return isServiceError(error) && 'isDenial' in error
}

export function isServiceError(error: unknown): error is ServiceError {
  return error instanceof Error && error.name === 'ServiceError'
}

export const notFound = (what: string): ServiceError => new ServiceError('not-found', `There is no such ${what}.`)

export function invalid(problems: Problem[]): ServiceError {
  const blocking = problems.filter(isBlocking)
  const [first] = blocking
  const more = blocking.length > 1 ? ` (and ${blocking.length - 1} more)` : ''
  return new ServiceError('invalid', `${first?.path ? `${first.path}: ` : ''}${first?.message}${more}`, problems)
}

/** What the caller may know of any error. An unexpected one is logged, and only its reference goes out. */
export function refusalOf(error: unknown): Refusal {
  if (isServiceError(error))
    return { code: error.code, message: error.message, problems: error.problems, extra: error.extra }
  if (isCloudError(error)) {
    const { path, code, requestId } = error.detail
    if (code === DATABASE_OUTAGE) return { code: 'unavailable', message: error.message, problems: [], extra: {} }
    const extra = { cloudError: error.type, cloudCode: code, requestId }
    if (path === undefined) return { code: 'cloud', message: error.message, problems: [], extra }
    return {
      code: 'invalid',
      message: error.message,
      problems: [{ severity: 'error', path, message: error.message }],
      extra,
    }
  }
  if (wasParentRemoved(error)) {
    const message = 'The account, or something else that this request is about, has just been removed.'
    return { code: 'not-found', message, problems: [], extra: {} }
  }
  const reference = crypto.randomUUID()
  // A failed query's own message lists its parameters; its cause says what went wrong.
  log.error(
    { reference, err: error instanceof Error && error.cause instanceof Error ? error.cause : error },
    'request failed',
  )
  const outage = explainOutage(error)
  if (outage) return { code: 'unavailable', message: outage, problems: [], extra: {} }
  return {
    code: 'internal',
    message: `Something went wrong on the server. Its log has more under ${reference}.`,
    problems: [],
    extra: {},
  }
}

/** Throws unless all the problems are warnings. */
export function refuseBlocking(problems: Problem[]): void {
  if (problems.some(isBlocking)) throw invalid(problems)
}
