import { maskSecrets } from '@/lib/core/secrets'
import { shapeOf } from '@/lib/core/shape'
import { observeResource } from '@/lib/engine/observe'
import { kindOf } from '@/lib/providers/specs'
import { writeAudit } from '@/lib/store/audit'
import { changeAccount } from '@/lib/store/changes'
import { setApplied } from '@/lib/store/inventory/applied'
import { findResource, refOf } from '@/lib/store/inventory/resource'
import type { Caller } from '../caller'
import { ServiceError } from '../errors'
import { getResource } from './get'
import { resourceFor } from './internal'
import type { ResourceDetail } from './views'

/** Starts managing a resource as it stands. Nothing is written to the cloud. */
export async function adoptResource(caller: Caller, id: string): Promise<ResourceDetail> {
  const { row: known, account } = await resourceFor(caller, id, 'editor')
  const kind = kindOf(known.kind)
  if (!known.applied) await observeResource(account, refOf(known))
  await changeAccount(account.id, async (tx) => {
    const row = await findResource(tx, known.id)
    if (!row || row.goneAt) throw new ServiceError('conflict', `${known.name} no longer exists.`)
    if (row.applied) return
    await setApplied(tx, kind, row, row.observed)
    await writeAudit(tx, caller, {
      action: 'resource.adopt',
      account,
      target: row,
      after: maskSecrets(shapeOf(kind.schema), row.observed),
    })
  })
  return getResource(caller, id)
}
