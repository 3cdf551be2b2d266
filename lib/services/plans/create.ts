import type { Caller } from '../caller'
import { planFromFile } from './from-file'
import type { PlanView, ResourceFile } from './views'

/** For the create form, where a name that exists is a mistake and not an edit. */
export function planCreate(caller: Caller, input: Omit<ResourceFile, 'delete'>): Promise<PlanView> {
  return planFromFile(caller, { ...input, delete: false }, { mustBeNew: true })
}
