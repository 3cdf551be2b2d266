import * as z from 'zod'
import { moment } from '../view-parts'

export const SHORTEST_PASSWORD = 12

export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@]+@[^\s@]+$/, 'Must be an e-mail address.')
export const newPassword = z.string().min(SHORTEST_PASSWORD).max(1024)

export const signInInput = z.object({ email: z.string().trim().toLowerCase().max(254), password: z.string().max(1024) })
export type SignInInput = z.input<typeof signInInput>

export const sessionView = z.object({
  id: z.uuid(),
  address: z.string().nullable(),
  browser: z.string().nullable(),
  /** The one that is asking. */
  current: z.boolean(),
  createdAt: moment,
  expiresAt: moment,
})
export type SessionView = z.infer<typeof sessionView>
