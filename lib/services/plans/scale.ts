import type * as z from 'zod'
import { withValueAt } from '@/lib/core/json'
import { errorAt } from '@/lib/core/problem'
import { kindOf } from '@/lib/providers/specs'
import type { Caller } from '../caller'
import { invalid } from '../errors'
import { parseInput } from '../input'
import { resourceFor } from '../resources/internal'
import { planEdit } from './edit'
import { type PlanView, scaleInput } from './views'

export async function planScale(
  caller: Caller,
  resourceId: string,
  input: z.input<typeof scaleInput>,
): Promise<PlanView> {
  const { row } = await resourceFor(caller, resourceId, 'operator')
  const { size } = parseInput(scaleInput, input)
  const { scale, label } = kindOf(row.kind)
  if (!scale) throw invalid([errorAt('size', `A ${label} has no size to set.`)])
  return planEdit(caller, resourceId, { spec: withValueAt({}, scale.path, size) })
}
