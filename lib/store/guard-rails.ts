import { and, eq } from 'drizzle-orm'
import type { Queryable } from '@/db/client'
import { grants, type Plan, users } from '@/db/schema'
import { atLeast } from '@/lib/core/roles'

/** Why this person may not write this plan now, if they may not. It is asked at apply, and again before each write. */
export async function writeRefusal(db: Queryable, plan: Plan, actorId: string): Promise<string | undefined> {
  if (process.env.NODEYARD_READ_ONLY === '1') return 'This server was started with --read-only.'
  const [actor] = await db
    .select({ isAdmin: users.isAdmin, disabledAt: users.disabledAt, role: grants.role })
    .from(users)
    .leftJoin(grants, and(eq(grants.userId, users.id), eq(grants.accountId, plan.accountId)))
    .where(eq(users.id, actorId))
  if (!actor || actor.disabledAt || !(actor.isAdmin || atLeast(actor.role ?? undefined, plan.role))) {
    return `The person who applied this no longer holds the ${plan.role} role on the account.`
  }
}
