import { and, desc, eq, gt, sql } from 'drizzle-orm'
import { database } from '@/db/client'
import { sessions } from '@/db/schema'
import { type Caller, requireWholePerson } from '../caller'
import { type Page, wholePage } from '../view-parts'
import type { SessionView } from './views'

/** The caller's own sign-ins, newest first. */
export async function listSessions(caller: Caller): Promise<Page<SessionView>> {
  requireWholePerson(caller)
  const rows = await database()
    .select()
    .from(sessions)
    .where(and(eq(sessions.userId, caller.id), gt(sessions.expiresAt, sql`now()`)))
    .orderBy(desc(sessions.createdAt))
  return wholePage(
    rows.map(({ id, address, browser, createdAt, expiresAt }) => ({
      id,
      address,
      browser,
      current: id === caller.via.id,
      createdAt: createdAt.toISOString(),
      expiresAt: expiresAt.toISOString(),
    })),
  )
}
