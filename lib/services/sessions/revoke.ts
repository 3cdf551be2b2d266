import { and, eq } from 'drizzle-orm'
import { sessions } from '@/db/schema'
import { writeAudit } from '@/lib/store/audit'
import { changeTeam } from '@/lib/store/changes'
import { type Caller, requireWholePerson } from '../caller'
import { notFound } from '../errors'
import { parseId } from '../input'

export async function revokeSession(caller: Caller, id: string): Promise<void> {
  requireWholePerson(caller)
  await changeTeam(async (tx) => {
    const [ended] = await tx
      .delete(sessions)
      .where(and(eq(sessions.id, parseId(id, 'sign-in')), eq(sessions.userId, caller.id)))
      .returning()
    if (!ended) throw notFound('sign-in')
    await writeAudit(tx, caller, { action: 'session.revoke', detail: { address: ended.address } })
  })
}
