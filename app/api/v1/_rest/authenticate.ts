import { currentCaller } from '@/app/_lib/caller'
import type { Caller } from '@/lib/services/caller'
import { ServiceError } from '@/lib/services/errors'
import { callerFromToken } from '@/lib/services/sessions/caller'

/** A browser attaches the cookie to requests that other sites make, so a write must show that it came from ours. */
function isFromOurPages({ headers }: Request): boolean {
  const origin = headers.get('origin') ?? ''
  const publicUrl = process.env.NODEYARD_URL
  if (!URL.canParse(origin)) return false
  return new URL(origin).host === headers.get('host') || (!!publicUrl && origin === new URL(publicUrl).origin)
}

export async function authenticate(request: Request): Promise<Caller> {
  const authorization = request.headers.get('authorization')
  const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1]
  const caller = token ? await callerFromToken(token) : await currentCaller()
  if (!caller) {
    const message = token ? 'This token is unknown, or has expired.' : 'Sign in, or send "Authorization: Bearer TOKEN".'
    throw new ServiceError('unauthenticated', message)
  }
  if (!token && request.method !== 'GET' && !isFromOurPages(request)) {
    throw new ServiceError('forbidden', "A signed-in write must come from Nodeyard's own pages. Scripts use a token.")
  }
  return caller
}
