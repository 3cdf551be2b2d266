import { and, eq, gt, isNull, sql } from 'drizzle-orm'
import { database, type Queryable } from '@/db/client'
import { links, users } from '@/db/schema'
import { writeAudit } from '@/lib/store/audit'
import { changeTeam } from '@/lib/store/changes'
import { hashPassword, hashToken } from '@/lib/store/passwords'
import { ServiceError } from '../errors'
import { parseInput } from '../input'
import { asTarget, setPassword } from './internal'
import { type JoinInput, joinInput } from './views'

/** Whose link this is, while it still works. */
export async function holderOfLink(
  token: string,
  db: Queryable = database(),
): Promise<{ id: string; email: string } | undefined> {
  const [holder] = await db
    .select({ id: users.id, email: users.email })
    .from(links)
    .innerJoin(users, eq(users.id, links.userId))
    .where(and(eq(links.hash, hashToken(token)), gt(links.expiresAt, sql`now()`), isNull(users.disabledAt)))
  return holder
}

/** Sets the password of an invitation's or a reset link's person. The link then stops working. */
export async function joinByLink(input: JoinInput): Promise<{ email: string }> {
  const { token, password } = parseInput(joinInput, input)
  const refusal = new ServiceError('forbidden', 'This link has been used or has expired. Ask an admin for a new one.')
  if (!(await holderOfLink(token))) throw refusal
  const passwordHash = await hashPassword(password)
  return changeTeam(async (tx) => {
    const holder = await holderOfLink(token, tx)
    if (!holder) throw refusal
    await setPassword(tx, holder.id, passwordHash)
    await writeAudit(tx, holder, { action: 'person.set-password', target: asTarget(holder) })
    return { email: holder.email }
  })
}
