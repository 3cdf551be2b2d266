import { database } from '@/db/client'
import { grants, users } from '@/db/schema'
import type { GrantedRole } from '@/lib/core/roles'
import type { Caller } from '@/lib/services/caller'

/** `roles` go by account id. */
export async function addPerson(email: string, roles: Record<string, GrantedRole> | 'admin'): Promise<Caller> {
  const [id, isAdmin] = [crypto.randomUUID(), roles === 'admin']
  const held = roles === 'admin' ? {} : roles
  await database().insert(users).values({ id, email, isAdmin })
  for (const [accountId, role] of Object.entries(held))
    await database().insert(grants).values({ userId: id, accountId, role })
  return { id, email, isAdmin, grants: held, via: { type: 'session', id } }
}
