import type { Caller } from '../caller'
import { resourceFor } from '../resources/internal'
import { planDeletion } from './making/deletion'
import type { PlanView } from './views'

export async function planDelete(caller: Caller, resourceId: string): Promise<PlanView> {
  const { row, account } = await resourceFor(caller, resourceId, 'editor')
  return planDeletion(caller, account, row)
}
