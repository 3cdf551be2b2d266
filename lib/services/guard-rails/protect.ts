import { eq } from 'drizzle-orm'
import { resources } from '@/db/schema'
import { writeAudit } from '@/lib/store/audit'
import { changeAccount } from '@/lib/store/changes'
import { type Caller, requireRole } from '../caller'
import { parseInput } from '../input'
import { getResource } from '../resources/get'
import { resourceFor } from '../resources/internal'
import type { ResourceDetail } from '../resources/views'
import { type ProtectionInput, protectionInput } from './views'

/** An editor can protect a resource against deletion and replacement. Only an admin can lift that. */
export async function setProtection(
  caller: Caller,
  resourceId: string,
  input: ProtectionInput,
): Promise<ResourceDetail> {
  const { row, account } = await resourceFor(caller, resourceId, 'editor')
  const after = parseInput(protectionInput, input)
  if (!after.protected) requireRole(caller, account.id, 'admin', 'resource')
  await changeAccount(account.id, async (tx) => {
    await tx.update(resources).set(after).where(eq(resources.id, row.id))
    await writeAudit(tx, caller, {
      action: 'resource.protect',
      account,
      target: row,
      before: { protected: row.protected },
      after,
    })
  })
  return getResource(caller, resourceId)
}
