import { and, eq, isNull, sql } from 'drizzle-orm'
import type { Queryable } from '@/db/client'
import { users } from '@/db/schema'
import { atLeast, type GrantedRole, type Role } from '@/lib/core/roles'

export interface Roles {
  isAdmin: boolean
  /** By account id. */
  grants: Record<string, GrantedRole>
}

type Held = [accountId: string | null, role: Role]

/** Every role that a row of `users` holds, directly or through a single sign-on group. */
export const heldRoles = sql<Held[]>`(
  select coalesce(json_agg(json_build_array(account_id, role)), '[]') from (
    select g.account_id, g.role from grants g where g.user_id = "users"."id"
    union all select r.account_id, r.role from group_roles r where "users"."groups" ? r.group_name
    union all select null, 'admin' where "users"."is_admin"
  ) held)`

/** The strongest on each account. */
export function foldRoles(held: Held[]): Roles {
  const grants: Roles['grants'] = {}
  for (const [accountId, role] of held) {
    if (accountId && role !== 'admin' && !atLeast(grants[accountId], role)) grants[accountId] = role
  }
  return { isAdmin: held.some(([, role]) => role === 'admin'), grants }
}

export function roleOn(roles: Roles, accountId: string): Role | undefined {
  return roles.isAdmin ? 'admin' : roles.grants[accountId]
}

/** None for someone who is disabled, or has been removed. */
export async function rolesOf(db: Queryable, userId: string): Promise<Roles> {
  const [user] = await db
    .select({ held: heldRoles })
    .from(users)
    .where(and(eq(users.id, userId), isNull(users.disabledAt)))
  return foldRoles(user?.held ?? [])
}
