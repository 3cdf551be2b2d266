import { cookies } from 'next/headers'
import { decode } from 'next-auth/jwt'

declare module 'next-auth/jwt' {
  interface JWT {
    sessionId?: string
  }
}

export function sessionCookie(): { name: string; secure: boolean } {
  const secure = process.env.NEXTAUTH_URL?.startsWith('https://') ?? false
  return { name: `${secure ? '__Host-' : ''}nodeyard.session`, secure }
}

/** The id in this request's cookie. Only the sessions service can say whether it still counts. */
export async function currentSessionId(): Promise<string | undefined> {
  const token = (await cookies()).get(sessionCookie().name)?.value
  const secret = process.env.NEXTAUTH_SECRET
  if (!token || !secret) return undefined
  const payload = await decode({ token, secret }).catch(() => null)
  return payload?.sessionId
}
