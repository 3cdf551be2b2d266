import { ne } from 'drizzle-orm'
import { approvals } from '@/db/schema'
import { writeAudit } from '@/lib/store/audit'
import { changeAccount } from '@/lib/store/changes'
import { type Caller, requireRole } from '../caller'
import { Denial, ServiceError } from '../errors'
import { parseInput } from '../input'
import { expired } from '../plans/enlist'
import { getPlan, planFor } from '../plans/get'
import type { PlanView } from '../plans/views'
import { aboutPlan } from './request'
import { type DecisionInput, decisionInput } from './views'

async function decide(
  caller: Caller,
  planId: string,
  state: 'approved' | 'rejected',
  input: DecisionInput,
): Promise<PlanView> {
  const { plan, account, operationId } = await planFor(caller, planId)
  requireRole(caller, account.id, plan.role, 'plan')
  const { comment = null } = parseInput(decisionInput, input)
  if (state === 'approved' && plan.authorId === caller.id)
    throw new Denial('forbidden', 'Nobody can approve a plan of their own.', account.id)
  if (!operationId && plan.expiresAt < new Date()) throw expired()

  await changeAccount(account.id, async (tx) => {
    const decision = { state, comment, deciderId: caller.id, deciderEmail: caller.email }
    const decided = await tx
      .insert(approvals)
      .values({ planId: plan.id, ...decision })
      .onConflictDoUpdate({ target: approvals.planId, set: decision, setWhere: ne(approvals.state, 'rejected') })
      .returning()
    if (decided.length === 0) throw new ServiceError('conflict', 'This plan has been rejected. Make a new one.')
    const action = state === 'approved' ? 'plan.approve' : 'plan.reject'
    await writeAudit(tx, caller, {
      action,
      ...aboutPlan(account, plan),
      detail: { title: plan.title, planId: plan.id, author: plan.authorEmail, comment },
    })
  })
  return getPlan(caller, planId)
}

/** A plan never changes, so this approves exactly what was shown. It needs the role that applying it does. */
export const approvePlan = (caller: Caller, planId: string, input: DecisionInput = {}): Promise<PlanView> =>
  decide(caller, planId, 'approved', input)

/** For good. The author may use it to withdraw a plan. */
export const rejectPlan = (caller: Caller, planId: string, input: DecisionInput = {}): Promise<PlanView> =>
  decide(caller, planId, 'rejected', input)
