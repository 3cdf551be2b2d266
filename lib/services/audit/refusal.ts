import { database } from '@/db/client'
import { findAccount } from '@/lib/store/accounts'
import { writeAudit } from '@/lib/store/audit'
import type { Caller } from '../caller'
import { isDenial, type Refusal, refusalOf } from '../errors'

/** What a transport does with any error. One that a role or a guard rail caused goes into the audit log. */
export async function auditedRefusal(
  caller: Caller | null | undefined,
  attempted: string,
  error: unknown,
): Promise<Refusal> {
  if (!caller || !isDenial(error)) return refusalOf(error)
  try {
    const account = error.accountId ? await findAccount(database(), error.accountId) : undefined
    const reason = error.code === 'not-found' ? 'They hold no role on the account.' : error.message
    // An id that names nothing at all is a slip, and not a refusal.
    if (account || !error.accountId) {
      await writeAudit(database(), caller, {
        action: 'access.refuse',
        outcome: 'refused',
        account,
        detail: { attempted: attempted.slice(0, 300), reason },
      })
    }
    return refusalOf(error)
  } catch (failure) {
    return refusalOf(failure)
  }
}
