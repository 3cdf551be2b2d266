import { and, eq, gt, sql } from 'drizzle-orm'
import * as z from 'zod'
import { database } from '@/db/client'
import { links } from '@/db/schema'
import { hashPassword, hashToken } from '@/lib/store/passwords'
import { ServiceError } from '../errors'
import { parseInput } from '../input'
import { email, newPassword } from '../sessions/views'
import { insertFirstAdmin } from './internal'

const firstAdminInput = z.object({ token: z.string().max(200), email, password: newPassword })
export type FirstAdminInput = z.input<typeof firstAdminInput>

export async function isSetupToken(token: string): Promise<boolean> {
  const isOpen = and(eq(links.hash, hashToken(token)), eq(links.purpose, 'setup'), gt(links.expiresAt, sql`now()`))
  return (await database().$count(links, isOpen)) > 0
}

/** Only the holder of the link that the server printed can do this, and only once. */
export async function createFirstAdmin(input: FirstAdminInput): Promise<void> {
  const given = parseInput(firstAdminInput, input)
  const refusal = new ServiceError(
    'forbidden',
    'This set-up link has been used or has expired. Restart the server for a new one.',
  )
  if (!(await isSetupToken(given.token))) throw refusal
  const passwordHash = await hashPassword(given.password)
  if (!(await database().transaction((tx) => insertFirstAdmin(tx, given.email, passwordHash)))) throw refusal
}
