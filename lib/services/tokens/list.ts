import { desc, eq } from 'drizzle-orm'
import { database } from '@/db/client'
import { tokens, users } from '@/db/schema'
import { type Caller, requireWholePerson } from '../caller'
import { type Page, wholePage } from '../view-parts'
import type { TokenView } from './views'

export function viewToken(token: typeof tokens.$inferSelect, owner: string): TokenView {
  const { id, name, ceiling, createdAt, expiresAt, usedAt } = token
  return {
    id,
    name,
    owner,
    ceiling,
    createdAt: createdAt.toISOString(),
    expiresAt: expiresAt?.toISOString() ?? null,
    usedAt: usedAt?.toISOString() ?? null,
  }
}

/** The caller's own, or everyone's for an admin. */
export async function listTokens(caller: Caller): Promise<Page<TokenView>> {
  requireWholePerson(caller)
  const rows = await database()
    .select({ token: tokens, owner: users.email })
    .from(tokens)
    .innerJoin(users, eq(users.id, tokens.userId))
    .where(caller.isAdmin ? undefined : eq(tokens.userId, caller.id))
    .orderBy(desc(tokens.createdAt))
  return wholePage(rows.map(({ token, owner }) => viewToken(token, owner)))
}
