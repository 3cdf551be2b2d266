import { type Account, approvals, type Plan } from '@/db/schema'
import { writeAudit } from '@/lib/store/audit'
import { changeAccount } from '@/lib/store/changes'
import { type Caller, requireRole } from '../caller'
import { ServiceError } from '../errors'
import { getPlan, planFor } from '../plans/get'
import type { PlanView } from '../plans/views'

export function aboutPlan(account: Account, plan: Plan): Pick<Parameters<typeof writeAudit>[2], 'account' | 'target'> {
  return { account, target: { id: plan.resourceId ?? plan.id, name: plan.name } }
}

/** Lists a plan for a second person to look at. Asking again changes nothing. */
export async function requestApproval(caller: Caller, planId: string): Promise<PlanView> {
  const { plan, account } = await planFor(caller, planId)
  requireRole(caller, account.id, plan.role, 'plan')
  if (!account.requiresApproval || plan.action === 'none')
    throw new ServiceError('conflict', 'This plan needs no approval.')
  await changeAccount(account.id, async (tx) => {
    const asked = await tx
      .insert(approvals)
      .values({ planId: plan.id, state: 'requested' })
      .onConflictDoNothing()
      .returning()
    if (asked.length === 0) return
    await writeAudit(tx, caller, {
      action: 'plan.request-approval',
      ...aboutPlan(account, plan),
      detail: { title: plan.title, planId: plan.id },
    })
  })
  return getPlan(caller, planId)
}
