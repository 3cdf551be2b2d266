import type { DriftChoice } from '@/lib/services/drift/views'
import type { PlanView } from '@/lib/services/plans/views'
import type { Action } from '../data/outcome'
import type { PlanVerb } from '../nodes/node-verbs'
import type { ApplyPlan } from '../plans/plan-review'

/** The server actions that a resource's page is given. */
export interface ResourceActions {
  planScale: Action<[id: string, input: { size: number }], PlanView>
  planDelete: Action<[id: string], PlanView>
  planVerb: PlanVerb
  apply: ApplyPlan
  adopt: Action<[id: string], unknown>
  protect: Action<[id: string, input: { protected: boolean }], unknown>
  acceptDrift: Action<[id: string, choice: DriftChoice], unknown>
  planRevert: Action<[id: string, choice: DriftChoice], PlanView>
  release: Action<[id: string], unknown>
}
