import { type Column, inArray, type SQL } from 'drizzle-orm'
import { atLeast, type GrantedRole, type Role } from '@/lib/core/roles'
import { notFound, ServiceError } from './errors'

/** Read from the database for each request, so that a lowered role counts at once. */
export interface Caller {
  id: string
  email: string
  isAdmin: boolean
  /** By account id. */
  grants: Record<string, GrantedRole>
  via: { type: 'session' | 'token'; id: string }
}

export function roleOn(caller: Caller, accountId: string): Role | undefined {
  return caller.isAdmin ? 'admin' : caller.grants[accountId]
}

/** What the caller may not see does not exist for them, so `what` is then reported as not found. */
export function requireRole(caller: Caller, accountId: string, needed: Role, what: string): void {
  const held = roleOn(caller, accountId)
  if (!held) throw notFound(what)
  if (!atLeast(held, needed)) {
    throw new ServiceError('forbidden', `This needs the ${needed} role on the account, and yours is ${held}.`)
  }
}

export function requireAdmin(caller: Caller): void {
  if (!caller.isAdmin) throw new ServiceError('forbidden', 'Only an admin can do this.')
}

/** A condition that keeps a query to the caller's accounts. */
export function visibleTo(caller: Caller, accountId: Column): SQL | undefined {
  return caller.isAdmin ? undefined : inArray(accountId, Object.keys(caller.grants))
}
