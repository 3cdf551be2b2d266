import { withValueAt } from '@/lib/core/json'
import { errorAt } from '@/lib/core/problem'
import { removalOf } from '@/lib/core/verbs'
import { kindOf } from '@/lib/providers/specs'
import type { Caller } from '../caller'
import { invalid } from '../errors'
import { parseInput } from '../input'
import { resourceFor } from '../resources/internal'
import { planEdit } from './edit'
import { planKnownVerb } from './verb'
import { type PlanView, type ScaleInput, scaleInput } from './views'

export async function planScale(caller: Caller, resourceId: string, input: ScaleInput): Promise<PlanView> {
  const { row, account } = await resourceFor(caller, resourceId, 'operator')
  const { size, remove } = parseInput(scaleInput, input)
  const kind = kindOf(row.kind)
  const { scale, label } = kind
  if (!scale) throw invalid([errorAt('size', `A ${label} has no size to set.`)])
  if ((size === undefined) === (remove === undefined))
    throw invalid([errorAt('size', 'Give either a size, or the nodes to remove.')])
  if (!remove) return planEdit(caller, resourceId, { spec: withValueAt({}, scale.path, size) })
  const removal = removalOf(kind)
  if (!removal) throw invalid([errorAt('remove', `A ${label} cannot be told which nodes go. Give a size.`)])
  // An operator may scale to zero, so choosing the nodes gives them no more power.
  return planKnownVerb(caller, { row, account }, { ...removal, role: 'operator' }, remove)
}
