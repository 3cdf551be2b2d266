import { and, eq, gt, inArray, isNull, or, sql } from 'drizzle-orm'
import * as z from 'zod'
import { database } from '@/db/client'
import { readTogether } from '@/db/read-together'
import { accounts, sessions, tokens, users } from '@/db/schema'
import { atLeast, type Role } from '@/lib/core/roles'
import { hashToken } from '@/lib/store/passwords'
import { foldRoles, heldRolesWhere, type Roles, roleOn, rolesOf } from '@/lib/store/roles'
import type { Caller } from '../caller'

const USE_NOTED_EVERY_MS = 3_600_000

const person = { id: users.id, email: users.email }

const findSession = readTogether(async (ids: string[]) => {
  const rows = await database()
    .select({ id: sessions.id, person, held: heldRolesWhere(sessions.usesGroups), usesGroups: sessions.usesGroups })
    .from(sessions)
    .innerJoin(users, eq(users.id, sessions.userId))
    .where(and(inArray(sessions.id, ids), gt(sessions.expiresAt, sql`now()`), isNull(users.disabledAt)))
  return (id) => rows.find((row) => row.id === id)
})

/** `null` for a session that has ended, or whose person has been disabled. */
export async function callerFromSession(sessionId: string): Promise<Caller | null> {
  if (!z.guid().safeParse(sessionId).success) return null
  const row = await findSession(sessionId)
  if (!row) return null
  return { ...row.person, ...foldRoles(row.held), via: { type: 'session', id: sessionId, usesGroups: row.usesGroups } }
}

async function limitedTo(ceiling: Role, roles: Roles): Promise<Roles> {
  if (ceiling === 'admin') return roles
  const ids = roles.isAdmin
    ? (await database().select({ id: accounts.id }).from(accounts)).map(({ id }) => id)
    : Object.keys(roles.grants)
  const limited = (id: string) => (atLeast(roleOn(roles, id), ceiling) ? ceiling : (roles.grants[id] ?? 'viewer'))
  return { isAdmin: false, grants: Object.fromEntries(ids.map((id) => [id, limited(id)])) }
}

/** The token that a caller came by, as work that they leave behind remembers it. */
export type LeftToken = { id: string; name: string; ceiling: Role }

export const tokenOf = ({ via }: Caller): LeftToken | null =>
  via.type === 'token' ? { id: via.id, name: via.name, ceiling: via.ceiling } : null

/** For work that goes on without its person. It has the roles that they hold now, within its token's ceiling. */
export async function callerLeftBy({
  id,
  email,
  token,
}: {
  id: string
  email: string
  token: LeftToken | null
}): Promise<Caller> {
  const roles = await limitedTo(token?.ceiling ?? 'admin', await rolesOf(database(), id))
  return { id, email, ...roles, via: token ? { type: 'token', ...token, expiresAt: null } : { type: 'session', id } }
}

const findToken = readTogether(async (hashes: string[]) => {
  const { id, name, ceiling, expiresAt, usesGroups } = tokens
  const isLive = and(or(isNull(expiresAt), gt(expiresAt, sql`now()`)), isNull(users.disabledAt))
  const rows = await database()
    .select({
      person,
      held: heldRolesWhere(tokens.usesGroups),
      token: { id, name, ceiling, expiresAt, usesGroups },
      usedAt: tokens.usedAt,
      hash: tokens.hash,
    })
    .from(tokens)
    .innerJoin(users, eq(users.id, tokens.userId))
    .where(and(inArray(tokens.hash, hashes), isLive))
  return (hash) => rows.find((row) => row.hash === hash)
})

/** A token holds what its owner holds at this moment, and no more than its ceiling. */
export async function callerFromToken(token: string): Promise<Caller | null> {
  const row = await findToken(hashToken(token))
  if (!row) return null
  if (Date.now() - (row.usedAt?.getTime() ?? 0) > USE_NOTED_EVERY_MS) {
    await database().update(tokens).set({ usedAt: new Date() }).where(eq(tokens.id, row.token.id))
  }
  return {
    ...row.person,
    ...(await limitedTo(row.token.ceiling, foldRoles(row.held))),
    via: { type: 'token', ...row.token },
  }
}
