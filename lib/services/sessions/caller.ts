import { and, eq, gt, isNull, or, sql } from 'drizzle-orm'
import * as z from 'zod'
import { database } from '@/db/client'
import { sessions, tokens, users } from '@/db/schema'
import { hashToken } from '@/lib/store/passwords'
import type { Caller } from '../caller'

const callerColumns = {
  id: users.id,
  email: users.email,
  isAdmin: users.isAdmin,
  grants: sql<
    Caller['grants']
  >`(select coalesce(json_object_agg(g.account_id, g.role), '{}') from grants g where g.user_id = ${users.id})`,
}

/** `null` for a session that has ended, or whose person has been disabled. */
export async function callerFromSession(sessionId: string): Promise<Caller | null> {
  if (!z.guid().safeParse(sessionId).success) return null
  const [row] = await database()
    .select(callerColumns)
    .from(sessions)
    .innerJoin(users, eq(users.id, sessions.userId))
    .where(and(eq(sessions.id, sessionId), gt(sessions.expiresAt, sql`now()`), isNull(users.disabledAt)))
  return row ? { ...row, via: { type: 'session', id: sessionId } } : null
}

export async function callerFromToken(token: string): Promise<Caller | null> {
  const [row] = await database()
    .select({ user: callerColumns, id: tokens.id })
    .from(tokens)
    .innerJoin(users, eq(users.id, tokens.userId))
    .where(
      and(
        eq(tokens.hash, hashToken(token)),
        or(isNull(tokens.expiresAt), gt(tokens.expiresAt, sql`now()`)),
        isNull(users.disabledAt),
      ),
    )
  return row ? { ...row.user, via: { type: 'token', id: row.id } } : null
}
