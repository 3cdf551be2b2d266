import * as z from 'zod'
import { ROLES } from '@/lib/core/roles'
import { moment } from '../view-parts'

export const tokenView = z.object({
  id: z.uuid(),
  name: z.string(),
  owner: z.string(),
  /** The strongest of its owner's roles that it can use. `admin` is no limit. */
  ceiling: z.enum(ROLES),
  createdAt: moment,
  expiresAt: moment.nullable(),
  /** To the hour. */
  usedAt: moment.nullable(),
})
export type TokenView = z.infer<typeof tokenView>

/** The only time that the token itself is shown. */
export const newTokenView = tokenView.extend({ token: z.string() })
export type NewTokenView = z.infer<typeof newTokenView>

export const tokenInput = z.strictObject({
  name: z.string().trim().min(1).max(100),
  days: z.int().min(1).max(366).default(90),
  ceiling: z.enum(ROLES).default('admin'),
})
export type TokenInput = z.input<typeof tokenInput>
