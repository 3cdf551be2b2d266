import { database } from '@/db/client'
import { errorAt } from '@/lib/core/problem'
import { writeAudit } from '@/lib/store/audit'
import { changeTeam } from '@/lib/store/changes'
import { hashPassword, isRightPassword } from '@/lib/store/passwords'
import { type Caller, requireWholePerson } from '../caller'
import { invalid } from '../errors'
import { parseInput } from '../input'
import type { Client } from '../sessions/open'
import { throttled } from '../sessions/throttle'
import { asTarget, findPerson, setPassword } from './internal'
import { type PasswordChange, passwordChange } from './views'

/** Every other sign-in of the caller's ends. */
export async function changePassword(caller: Caller, input: PasswordChange, client: Client): Promise<void> {
  requireWholePerson(caller)
  const { current, password } = parseInput(passwordChange, input)
  const person = await findPerson(database(), caller.id)
  if (!(await throttled(person.email, client.address, () => isRightPassword(current, person.passwordHash)))) {
    throw invalid([errorAt('current', 'That is not your present password.')])
  }
  const passwordHash = await hashPassword(password)
  await changeTeam(async (tx) => {
    await setPassword(tx, person.id, passwordHash, caller.via.id)
    await writeAudit(tx, caller, { action: 'person.set-password', target: asTarget(person) })
  })
}
