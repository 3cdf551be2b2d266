/** Those that are granted per account, weakest first. An admin holds every role on every account. */
export const GRANTED_ROLES = ['viewer', 'operator', 'editor'] as const
export const ROLES = [...GRANTED_ROLES, 'admin'] as const
export type Role = (typeof ROLES)[number]
export type GrantedRole = Exclude<Role, 'admin'>

export function atLeast(held: Role | undefined, needed: Role): boolean {
  return held !== undefined && ROLES.indexOf(held) >= ROLES.indexOf(needed)
}
