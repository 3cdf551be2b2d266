import { type Spec, valueAt, withValueAt } from '@/lib/core/json'
import { fieldAt, shapeOf } from '@/lib/core/shape'
import { kindOf } from '@/lib/providers/specs'
import type { Caller } from '../caller'
import { parseInput } from '../input'
import { planEdit } from '../plans/edit'
import type { PlanView } from '../plans/views'
import { resourceFor } from '../resources/internal'
import { chosenDrift } from './internal'
import { type DriftChoice, driftChoice } from './views'

/** Plans the way back to what was last applied. */
export async function planRevert(caller: Caller, id: string, input: DriftChoice = {}): Promise<PlanView> {
  const { row } = await resourceFor(caller, id, 'operator')
  const drift = chosenDrift(row, parseInput(driftChoice, input).fields)
  const shape = shapeOf(kindOf(row.kind).schema)
  // A block that was switched on outside is switched off as a whole.
  const outermost = (path: string): string =>
    path
      .split('.')
      .map((_key, index, keys) => keys.slice(0, index + 1).join('.'))
      .find((ancestor) => fieldAt(shape, ancestor).toggle && valueAt(row.applied, ancestor) === undefined) ?? path
  const spec = drift.reduce((patch: Spec, { path, before }) => withValueAt(patch, outermost(path), before), {})
  return planEdit(caller, id, { spec, from: row.observed })
}
