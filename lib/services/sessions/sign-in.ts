import { eq } from 'drizzle-orm'
import { database } from '@/db/client'
import { sessions, users } from '@/db/schema'
import { writeAudit } from '@/lib/store/audit'
import { isRightPassword } from '@/lib/store/passwords'
import { ServiceError } from '../errors'
import { parseInput } from '../input'
import { type SignInInput, signInInput } from './views'

export const SESSION_LIFETIME_MS = 14 * 24 * 3_600_000

/** Answers the new session's id. */
export async function signIn(input: SignInInput): Promise<string> {
  const { email, password } = parseInput(signInInput, input)
  const [user] = await database().select().from(users).where(eq(users.email, email))
  const isRight = await isRightPassword(password, user?.passwordHash)
  if (!user || !isRight || user.disabledAt) {
    // What was typed is not recorded for a stranger, as people type passwords into the wrong field.
    await writeAudit(database(), user ?? { id: null, email: 'unknown' }, {
      action: 'session.sign-in',
      outcome: 'refused',
    })
    throw new ServiceError('unauthenticated', 'That e-mail address and password do not match.')
  }
  const id = crypto.randomUUID()
  await database().transaction(async (tx) => {
    await tx.insert(sessions).values({ id, userId: user.id, expiresAt: new Date(Date.now() + SESSION_LIFETIME_MS) })
    await writeAudit(tx, user, { action: 'session.sign-in' })
  })
  return id
}
