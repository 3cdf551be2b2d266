import * as z from 'zod'
import { ROLES } from '@/lib/core/roles'

export const groupRoleInput = z
  .strictObject({
    group: z.string().trim().min(1).max(256),
    role: z.enum(ROLES),
    accountId: z.uuid().nullable().default(null),
  })
  .refine(({ role, accountId }) => (role === 'admin') === (accountId === null), {
    path: ['accountId'],
    error: 'Every role but admin is held on one account, and admin on none.',
  })
export type GroupRoleInput = z.input<typeof groupRoleInput>

export const groupRoleView = z.object({
  id: z.uuid(),
  group: z.string(),
  role: z.enum(ROLES),
  accountId: z.uuid().nullable(),
  account: z.string().nullable(),
})
export type GroupRoleView = z.infer<typeof groupRoleView>
