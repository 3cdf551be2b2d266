import { eq } from 'drizzle-orm'
import { database } from '@/db/client'
import { sessions } from '@/db/schema'
import { writeAudit } from '@/lib/store/audit'
import { callerFromSession } from './caller'

export async function signOut(sessionId: string): Promise<void> {
  const caller = await callerFromSession(sessionId)
  if (!caller) return
  await database().transaction(async (tx) => {
    await tx.delete(sessions).where(eq(sessions.id, sessionId))
    await writeAudit(tx, caller, { action: 'session.sign-out' })
  })
}
