import * as z from 'zod'
import { GRANTED_ROLES } from '@/lib/core/roles'
import { email, newPassword } from '../sessions/views'
import { moment, pageQuery } from '../view-parts'

/** A role by account id. */
const grants = z.record(z.uuid(), z.enum(GRANTED_ROLES))

export const personView = z.object({
  id: z.uuid(),
  email: z.string(),
  isAdmin: z.boolean(),
  grants,
  /** Their single sign-on groups, which may give further roles. */
  groups: z.array(z.string()),
  status: z.enum(['invited', 'active', 'disabled']),
  hasPassword: z.boolean(),
  usesSso: z.boolean(),
  signedInAt: moment.nullable(),
})
export type PersonView = z.infer<typeof personView>

export const personQuery = z.object(pageQuery)
export type PersonQuery = z.input<typeof personQuery>

export const invitationInput = z.strictObject({
  email,
  isAdmin: z.boolean().default(false),
  grants: grants.default({}),
})
export type InvitationInput = z.input<typeof invitationInput>

export const personChange = z.strictObject({
  isAdmin: z.boolean().optional(),
  /** Replaces all of them. */
  grants: grants.optional(),
  disabled: z.boolean().optional(),
})
export type PersonChange = z.input<typeof personChange>

/** Shown once. Whoever holds it chooses the person's password. */
export const linkView = z.object({ person: personView, url: z.string(), expiresAt: moment })
export type LinkView = z.infer<typeof linkView>

export const passwordChange = z.strictObject({ current: z.string().max(1024), password: newPassword })
export type PasswordChange = z.input<typeof passwordChange>

export const joinInput = z.object({ token: z.string().max(200), password: newPassword })
export type JoinInput = z.input<typeof joinInput>

export const meView = z.object({
  id: z.uuid(),
  email: z.string(),
  isAdmin: z.boolean(),
  grants,
  hasPassword: z.boolean(),
})
export type MeView = z.infer<typeof meView>
