/** Weakest first. An admin holds every role on every account; the others are granted per account. */
export const ROLES = ['viewer', 'operator', 'editor', 'admin'] as const
export type Role = (typeof ROLES)[number]
export type GrantedRole = Exclude<Role, 'admin'>

export function atLeast(held: Role | undefined, needed: Role): boolean {
  return held !== undefined && ROLES.indexOf(held) >= ROLES.indexOf(needed)
}
