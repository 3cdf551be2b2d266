import { withValueAt } from '@/lib/core/json'
import { prune } from '@/lib/core/merge'
import { shapeOf } from '@/lib/core/shape'
import { kindOf } from '@/lib/providers/specs'
import { writeAudit } from '@/lib/store/audit'
import { changeAccount } from '@/lib/store/changes'
import { setApplied } from '@/lib/store/inventory/applied'
import { findResource } from '@/lib/store/inventory/resource'
import type { Caller } from '../caller'
import { parseInput } from '../input'
import { getResource } from '../resources/get'
import { resourceFor } from '../resources/internal'
import type { ResourceDetail } from '../resources/views'
import { chosenDrift } from './internal'
import { type DriftChoice, driftChoice } from './views'

/** Takes what was changed outside as what is wanted. Nothing is written to the cloud. */
export async function acceptDrift(caller: Caller, id: string, input: DriftChoice = {}): Promise<ResourceDetail> {
  const { row: known, account } = await resourceFor(caller, id, 'editor')
  const { fields } = parseInput(driftChoice, input)
  const kind = kindOf(known.kind)
  await changeAccount(account.id, async (tx) => {
    const row = (await findResource(tx, known.id)) ?? known
    const drift = chosenDrift(row, fields)
    const applied = drift.reduce((spec, { path, after }) => withValueAt(spec, path, after), row.applied ?? {})
    await setApplied(tx, kind, row, prune(shapeOf(kind.schema), applied))
    const side = (which: 'before' | 'after') => Object.fromEntries(drift.map((change) => [change.path, change[which]]))
    await writeAudit(tx, caller, {
      action: 'resource.accept-drift',
      account,
      target: row,
      before: side('before'),
      after: side('after'),
    })
  })
  return getResource(caller, id)
}
