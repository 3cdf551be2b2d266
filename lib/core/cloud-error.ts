/** One type for each way in which the engine reacts. */
export type CloudErrorType =
  | 'not-found'
  /** Busy or throttled, and certainly not carried out: wait, then send again. */
  | 'busy'
  /** A read that failed, or a write that never left this machine: safe to send again. */
  | 'unreachable'
  /** A write that may or may not have happened: look before sending again. */
  | 'outcome-unknown'
  | 'no-capacity'
  /** The credentials were refused, or lack a permission. */
  | 'denied'
  | 'invalid'
  /** The name is taken by something that is not ours. */
  | 'conflict'
  /** The cloud accepted the work and then gave up on it. */
  | 'failed'

export type CloudErrorDetail = {
  /** The provider's own code. */
  code?: string
  requestId?: string
  /** The spec field at fault. */
  path?: string
  retryAfterMs?: number
}

/** The only error that a driver throws on purpose. It never carries the SDK's error, which may hold the request. */
export class CloudError extends Error {
  override readonly name = 'CloudError'

  constructor(
    readonly type: CloudErrorType,
    message: string,
    readonly detail: CloudErrorDetail = {},
  ) {
    super(message)
  }
}

/** Goes by name, since the web build can hold several copies of the class. */
export function isCloudError(error: unknown, ...types: CloudErrorType[]): error is CloudError {
  if (!(error instanceof Error) || error.name !== 'CloudError') return false
  return types.length === 0 || types.includes((error as CloudError).type)
}

/** Whether the same read may work in a while. */
export function isPassing(error: CloudError): boolean {
  return error.type === 'busy' || error.type === 'unreachable' || error.type === 'outcome-unknown'
}

/** The result of a read, or `null` when the cloud says that there is no such thing. */
export async function orNull<T>(read: Promise<T>): Promise<T | null> {
  try {
    return await read
  } catch (error) {
    if (isCloudError(error, 'not-found')) return null
    throw error
  }
}

/** The result of a read or, once the cloud's refusal is among a listing's `gaps`, `null`. `what` begins the sentence. */
export async function orGap<T>(gaps: string[], what: string, read: Promise<T>): Promise<T | null> {
  try {
    return await read
  } catch (error) {
    if (!isCloudError(error)) throw error
    gaps.push(`${what} could not be read. ${error.message}`)
    return null
  }
}

/** The code of an error from a proxy that did not open a connection. */
export const NO_TUNNEL = 'ETUNNEL'

type SocketError = { code?: unknown; syscall?: string; cause?: SocketError }

/** Whether Node's error, or one of its causes, came before the first byte of a request was sent. */
export function wasNeverSent(error: SocketError | undefined): boolean {
  if (!error) return false
  // A route can also be lost once the request is out, so only its lack on connecting counts.
  const isEarly =
    error.syscall === 'connect' ||
    error.code === NO_TUNNEL ||
    /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$|CERT|^UNABLE_TO_/.test(String(error.code))
  return isEarly || wasNeverSent(error.cause)
}

/** The `code` of a call that was never sent, as our own database was in trouble. */
export const DATABASE_OUTAGE = 'nodeyard.database-outage'
