import { database } from '@/db/client'
import { errorAt } from '@/lib/core/problem'
import { staleReason } from '@/lib/engine/staleness'
import { changeAccount } from '@/lib/store/changes'
import { writeRefusal } from '@/lib/store/guard-rails'
import { requestApproval } from '../approvals/request'
import { retireStale } from '../approvals/staleness'
import { type Caller, requireRole } from '../caller'
import { refuseBlocking, refusedByRail, ServiceError } from '../errors'
import { parseInput } from '../input'
import { getOperation } from '../operations/get'
import type { OperationView } from '../operations/views'
import { waitForOperation } from '../operations/wait'
import { expired } from './enlist'
import { planFor } from './get'
import { operationsOf, startOperations } from './start'
import { type ApplyInput, applyInput } from './views'

/** Applying a plan again answers the same operation. With `deadline`, it answers as `waitForOperation` does. */
export async function applyPlan(
  caller: Caller,
  planId: string,
  input: ApplyInput = {},
  deadline?: AbortSignal,
): Promise<OperationView> {
  const id = await operationFor(caller, planId, input)
  return deadline ? waitForOperation(caller, id, deadline) : getOperation(caller, id)
}

async function operationFor(caller: Caller, planId: string, input: ApplyInput): Promise<string> {
  const { plan, account, operationId } = await planFor(caller, planId)
  requireRole(caller, account.id, plan.role, 'plan')
  const { confirm, note } = parseInput(applyInput, input)
  if (operationId) return operationId
  if (plan.isPreview)
    throw new ServiceError(
      'conflict',
      `This is a preview. Apply its rollout, ${plan.rolloutId}, which plans it in its turn.`,
    )

  if (plan.expiresAt < new Date()) throw expired()
  const refusal = plan.action === 'none' ? undefined : await writeRefusal(plan, caller.id)
  if (refusal && refusal.code !== 'needs-approval') throw refusedByRail(refusal, account.id)
  const missing = plan.confirmations.filter(({ id }) => !confirm.includes(id))
  refuseBlocking(missing.map(({ id, text }) => errorAt('confirm', `${text} Confirm with "${id}".`, [id])))
  if (refusal) {
    await requestApproval(caller, plan.id)
    const url = `${process.env.NODEYARD_URL ?? ''}/plans/${plan.id}`
    throw new ServiceError('needs-approval', `${refusal.message} It now waits for them at ${url}`, [], {
      planId: plan.id,
    })
  }

  const reason = await staleReason(account, plan)
  // The plan may be stale because a twin of this request has already applied it.
  const twin = reason === undefined ? undefined : (await operationsOf(database(), [plan.id])).get(plan.id)
  if (reason && !twin) throw await retireStale(plan, reason)
  if (twin) return twin
  const [id = ''] = await changeAccount(account.id, (tx) => startOperations(tx, [{ caller, account, plan, note }]))
  return id
}
