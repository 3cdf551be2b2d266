import { and, eq, getTableColumns, inArray, isNotNull, isNull, ne, or, sql } from 'drizzle-orm'
import type { Queryable, Transaction } from '@/db/client'
import { accounts, grants, links, sessions, type User, users } from '@/db/schema'
import type { JsonObject } from '@/lib/core/json'
import { errorAt } from '@/lib/core/problem'
import { hashToken, newToken } from '@/lib/store/passwords'
import { invalid, notFound, ServiceError } from '../errors'
import { parseId } from '../input'
import type { LinkView, PersonView } from './views'

export const personColumns = {
  ...getTableColumns(users),
  grants: sql<PersonView['grants']>`(
    select coalesce(json_object_agg(g.account_id, g.role), '{}') from grants g where g.user_id = "users"."id")`,
}

export type Person = User & Pick<PersonView, 'grants'>

export async function findPerson(db: Queryable, id: string): Promise<Person> {
  const [person] = await db
    .select(personColumns)
    .from(users)
    .where(eq(users.id, parseId(id, 'person')))
  if (!person) throw notFound('person')
  return person
}

export function viewPerson(person: Person): PersonView {
  const [hasPassword, usesSso] = [person.passwordHash !== null, person.identity !== null]
  return {
    id: person.id,
    email: person.email,
    isAdmin: person.isAdmin,
    grants: person.grants,
    groups: person.groups,
    status: person.disabledAt ? 'disabled' : hasPassword || usesSso ? 'active' : 'invited',
    hasPassword,
    usesSso,
    signedInAt: person.signedInAt?.toISOString() ?? null,
  }
}

export const asTarget = ({ id, email }: Pick<User, 'id' | 'email'>): { id: string; name: string } => ({
  id,
  name: email,
})

/** A person's access as the audit log shows it, with accounts by name. */
export async function accessOf(db: Queryable, person: Person): Promise<JsonObject> {
  const named = await db
    .select({ id: accounts.id, name: accounts.name })
    .from(accounts)
    .where(inArray(accounts.id, Object.keys(person.grants)))
  const roles = Object.fromEntries(named.map(({ id, name }) => [name, person.grants[id]]))
  return { isAdmin: person.isAdmin, disabled: person.disabledAt !== null, roles }
}

export async function replaceGrants(tx: Transaction, userId: string, given: PersonView['grants']): Promise<void> {
  const rows = Object.entries(given).map(([accountId, role]) => ({ userId, accountId, role }))
  const known = await tx.$count(accounts, inArray(accounts.id, Object.keys(given)))
  if (known < rows.length) throw invalid([errorAt('grants', 'One of these accounts does not exist.')])
  await tx.delete(grants).where(eq(grants.userId, userId))
  if (rows.length > 0) await tx.insert(grants).values(rows)
}

/** Call it after the change. Admins by group do not count, as the identity provider could take that away. */
export async function requireAnAdmin(tx: Transaction): Promise<void> {
  const canSignIn = or(isNotNull(users.passwordHash), isNotNull(users.identity))
  if ((await tx.$count(users, and(users.isAdmin, isNull(users.disabledAt), canSignIn))) > 0) return
  throw new ServiceError('conflict', 'That would leave no admin who can sign in. Make someone else an admin first.')
}

/** Any earlier link of theirs stops working. */
export async function issueLink(tx: Transaction, person: Person, lifetimeMs: number): Promise<LinkView> {
  const [token, expiresAt] = [newToken(), new Date(Date.now() + lifetimeMs)]
  await tx.delete(links).where(eq(links.userId, person.id))
  await tx.insert(links).values({ hash: hashToken(token), purpose: 'password', userId: person.id, expiresAt })
  return {
    person: viewPerson(person),
    url: `${process.env.NODEYARD_URL ?? ''}/join?token=${token}`,
    expiresAt: expiresAt.toISOString(),
  }
}

/** Ends their links and sign-ins too, but for the one that is making the change. */
export async function setPassword(
  tx: Transaction,
  userId: string,
  passwordHash: string | null,
  keptSession?: string,
): Promise<void> {
  await tx.update(users).set({ passwordHash }).where(eq(users.id, userId))
  await tx.delete(links).where(eq(links.userId, userId))
  await tx
    .delete(sessions)
    .where(and(eq(sessions.userId, userId), keptSession ? ne(sessions.id, keptSession) : undefined))
}
