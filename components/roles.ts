import { atLeast, type Role } from '@/lib/core/roles'

/** Why someone who holds this role cannot act, if they cannot. The server checks again. */
export function lacking(held: Role, needed: Role): string | undefined {
  if (atLeast(held, needed)) return undefined
  return needed === 'admin' ? ADMINS_ONLY : `This needs the ${needed} role on the account, and yours is ${held}.`
}

export const ADMINS_ONLY = 'Only an admin can do this.'
