import { writeAudit } from '@/lib/store/audit'
import { changeTeam } from '@/lib/store/changes'
import { type Caller, requireAdmin } from '../caller'
import { ServiceError } from '../errors'
import { asTarget, findPerson, issueLink } from './internal'
import type { LinkView } from './views'

const LINK_LIFETIME_MS = 24 * 3_600_000

/** A new link for a forgotten password or a lost invitation. The old password works until the link is used. */
export async function issuePasswordLink(caller: Caller, id: string): Promise<LinkView> {
  requireAdmin(caller)
  return changeTeam(async (tx) => {
    const person = await findPerson(tx, id)
    if (person.disabledAt) throw new ServiceError('conflict', `${person.email} is disabled. Enable them first.`)
    await writeAudit(tx, caller, { action: 'person.issue-link', target: asTarget(person) })
    return issueLink(tx, person, LINK_LIFETIME_MS)
  })
}
