'use server'

import type { Outcome } from '@/components/data/outcome'
import type { AccountView } from '@/lib/services/accounts/views'
import { approvePlan, rejectPlan } from '@/lib/services/approvals/decide'
import type { DecisionInput } from '@/lib/services/approvals/views'
import { setProtection } from '@/lib/services/guard-rails/protect'
import { setGuardRails } from '@/lib/services/guard-rails/set'
import type { GuardRailsChange, ProtectionInput } from '@/lib/services/guard-rails/views'
import type { PlanView } from '@/lib/services/plans/views'
import type { ResourceDetail } from '@/lib/services/resources/views'
import { act } from '../_lib/act'

export async function setGuardRailsAction(id: string, change: GuardRailsChange): Promise<Outcome<AccountView>> {
  return act('set guard rails', (caller) => setGuardRails(caller, id, change))
}

export async function setProtectionAction(id: string, input: ProtectionInput): Promise<Outcome<ResourceDetail>> {
  return act('set protection', (caller) => setProtection(caller, id, input))
}

export async function approvePlanAction(id: string, input: DecisionInput): Promise<Outcome<PlanView>> {
  return act('approve plan', (caller) => approvePlan(caller, id, input))
}

export async function rejectPlanAction(id: string, input: DecisionInput): Promise<Outcome<PlanView>> {
  return act('reject plan', (caller) => rejectPlan(caller, id, input))
}
