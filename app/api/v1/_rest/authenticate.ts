import { currentCaller } from '@/app/_lib/caller'
import { requireOurOrigin } from '@/app/_lib/origin'
import type { Caller } from '@/lib/services/caller'
import { ServiceError } from '@/lib/services/errors'
import { callerFromToken } from '@/lib/services/sessions/caller'

export async function authenticate(request: Request): Promise<Caller> {
  const authorization = request.headers.get('authorization')
  const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1]
  const caller = token ? await callerFromToken(token) : await currentCaller()
  if (!caller) {
    const message = token ? 'This token is unknown, or has expired.' : 'Sign in, or send "Authorization: Bearer TOKEN".'
    throw new ServiceError('unauthenticated', message)
  }
  if (!token && request.method !== 'GET') requireOurOrigin(request.headers)
  return caller
}
