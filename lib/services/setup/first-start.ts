import * as z from 'zod'
import { database } from '@/db/client'
import { links, tokens } from '@/db/schema'
import { writeAudit } from '@/lib/store/audit'
import { hashPassword, hashToken, newToken } from '@/lib/store/passwords'
import { parseInput } from '../input'
import { email, newPassword } from '../sessions/views'
import { insertFirstAdmin } from './internal'
import { needsSetup } from './needs-setup'

const LINK_LIFETIME_MS = 24 * 3_600_000

/** Keyed by the variables that they come from, so that an error names the one at fault. */
const unattended = z.object({
  NODEYARD_ADMIN_EMAIL: email,
  NODEYARD_ADMIN_PASSWORD: newPassword,
  NODEYARD_ADMIN_TOKEN: z
    .string()
    .min(32)
    .regex(/^[!-~]+$/, 'Must be printable ASCII without spaces.')
    .optional(),
})

export interface FirstStart {
  email?: string
  password?: string
  token?: string
}

/** Does nothing once a person exists. Until then it makes the given admin, or else the token of a set-up link. */
export async function prepareFirstStart(given: FirstStart): Promise<{ setupToken?: string }> {
  if (!(await needsSetup())) return {}
  if (!given.email && !given.password && !given.token) {
    const setupToken = newToken()
    await database()
      .insert(links)
      .values({ hash: hashToken(setupToken), purpose: 'setup', expiresAt: new Date(Date.now() + LINK_LIFETIME_MS) })
    return { setupToken }
  }

  const admin = parseInput(unattended, {
    NODEYARD_ADMIN_EMAIL: given.email || undefined,
    NODEYARD_ADMIN_PASSWORD: given.password || undefined,
    NODEYARD_ADMIN_TOKEN: given.token || undefined,
  })
  const passwordHash = await hashPassword(admin.NODEYARD_ADMIN_PASSWORD)
  await database().transaction(async (tx) => {
    const user = await insertFirstAdmin(tx, admin.NODEYARD_ADMIN_EMAIL, passwordHash)
    if (!user || !admin.NODEYARD_ADMIN_TOKEN) return
    const token = { id: crypto.randomUUID(), name: 'NODEYARD_ADMIN_TOKEN' }
    await tx.insert(tokens).values({ ...token, userId: user.id, hash: hashToken(admin.NODEYARD_ADMIN_TOKEN) })
    await writeAudit(tx, user, { action: 'token.create', target: token })
  })
  return {}
}
