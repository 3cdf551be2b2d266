import { and, eq } from 'drizzle-orm'
import { tokens } from '@/db/schema'
import { writeAudit } from '@/lib/store/audit'
import { changeTeam } from '@/lib/store/changes'
import { type Caller, requireWholePerson } from '../caller'
import { notFound } from '../errors'
import { parseId } from '../input'

/** The caller's own, or anyone's for an admin. */
export async function revokeToken(caller: Caller, id: string): Promise<void> {
  requireWholePerson(caller)
  await changeTeam(async (tx) => {
    const isTheirs = caller.isAdmin ? undefined : eq(tokens.userId, caller.id)
    const [token] = await tx
      .delete(tokens)
      .where(and(eq(tokens.id, parseId(id, 'token')), isTheirs))
      .returning()
    if (!token) throw notFound('token')
    await writeAudit(tx, caller, { action: 'token.revoke', target: token })
  })
}
