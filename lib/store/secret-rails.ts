import type { Account } from '@/db/schema'
import { atLeast } from '@/lib/core/roles'
import { readOnlyRefusal } from './guard-rails'
import { type Roles, roleOn } from './roles'

export interface SecretWrite {
  /** The id of the plan's account, whose approval the plan itself asks for. */
  from: string
  /** The account of the cluster that would hold the Secret. */
  to: Account
  sensitive: boolean
}

/** Why this person may not write a connection Secret there. It is asked when planning, and again before the write. */
export function secretRefusal(roles: Roles, { from, to, sensitive }: SecretWrite): string | undefined {
  if (sensitive && !roles.isAdmin) return 'It holds credentials, so only an admin can write it.'
  if (!atLeast(roleOn(roles, to.id), 'editor')) return 'Writing it needs the editor role on the account of its cluster.'
  if (to.id !== from && to.requiresApproval && !roles.isAdmin)
    return `${to.name} needs a second person’s approval, so only an admin can write to it from another account.`
  return readOnlyRefusal(to)
}
