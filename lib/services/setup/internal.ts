import { eq, sql } from 'drizzle-orm'
import type { Transaction } from '@/db/client'
import { links, type User, users } from '@/db/schema'
import { writeAudit } from '@/lib/store/audit'
import { needsSetup } from './needs-setup'

/** `undefined` when someone else was first. Every set-up link stops working. */
export async function insertFirstAdmin(
  tx: Transaction,
  email: string,
  passwordHash: string,
): Promise<User | undefined> {
  await tx.execute(sql`lock table users in share row exclusive mode`)
  if (!(await needsSetup(tx))) return undefined
  const [user] = await tx.insert(users).values({ email, passwordHash, isAdmin: true }).returning()
  await tx.delete(links).where(eq(links.purpose, 'setup'))
  if (user)
    await writeAudit(tx, user, {
      action: 'person.join',
      target: { id: user.id, name: email },
      after: { isAdmin: true },
    })
  return user
}
