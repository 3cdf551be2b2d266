import { eq } from 'drizzle-orm'
import { database, type Queryable } from '@/db/client'
import { type Account, operations, type Plan, steps } from '@/db/schema'
import { errorAt } from '@/lib/core/problem'
import { closeOperation } from '@/lib/engine/operation/finish'
import { wakeFirstInLine } from '@/lib/engine/operation/queue'
import { staleReason } from '@/lib/engine/staleness'
import { writeAudit } from '@/lib/store/audit'
import { changeAccount } from '@/lib/store/changes'
import { NEEDS_APPROVAL, writeRefusal } from '@/lib/store/guard-rails'
import { requestApproval } from '../approvals/request'
import { type Caller, requireRole } from '../caller'
import { Denial, refuseBlocking, ServiceError } from '../errors'
import { parseInput } from '../input'
import { getOperation } from '../operations/get'
import type { OperationView } from '../operations/views'
import { enlistResource, expired, stale } from './enlist'
import { planFor } from './get'
import { approvalOf, maskedChanges } from './view'
import { type ApplyInput, applyInput } from './views'

async function operationOf(db: Queryable, plan: Plan): Promise<string | undefined> {
  const [operation] = await db.select({ id: operations.id }).from(operations).where(eq(operations.planId, plan.id))
  return operation?.id
}

/** Applying a plan again answers the same operation. */
export async function applyPlan(caller: Caller, planId: string, input: ApplyInput = {}): Promise<OperationView> {
  const { plan, account, operationId } = await planFor(caller, planId)
  requireRole(caller, account.id, plan.role, 'plan')
  const { confirm } = parseInput(applyInput, input)
  if (operationId) return getOperation(caller, operationId)

  if (plan.expiresAt < new Date()) throw expired()
  const refusal = plan.action === 'none' ? undefined : await writeRefusal(database(), plan, caller.id)
  if (refusal && refusal !== NEEDS_APPROVAL) throw new Denial('forbidden', refusal, account.id)
  const missing = plan.confirmations.filter(({ id }) => !confirm.includes(id))
  refuseBlocking(missing.map(({ id, text }) => errorAt('confirm', `${text} Confirm with "${id}".`, [id])))
  if (refusal) {
    await requestApproval(caller, plan.id)
    const url = `${process.env.NODEYARD_URL ?? ''}/plans/${plan.id}`
    throw new ServiceError('needs-approval', `${refusal} It now waits for them at ${url}`, [], { planId: plan.id })
  }

  const reason = await staleReason(account, plan)
  // A double click's first half may be what made it stale.
  const twin = reason === undefined ? undefined : await operationOf(database(), plan)
  if (reason && !twin) throw stale(reason)
  return getOperation(caller, twin ?? (await startOperation(caller, account, plan)))
}

function startOperation(caller: Caller, account: Account, plan: Plan): Promise<string> {
  return changeAccount(account.id, async (tx) => {
    const twin = await operationOf(tx, plan)
    if (twin) return twin
    const resourceId = await enlistResource(tx, plan)
    const [operation] = await tx
      .insert(operations)
      .values({
        planId: plan.id,
        accountId: account.id,
        resourceId,
        lockKey: plan.clusterId ?? resourceId,
        state: 'queued',
        ref: plan.ref,
        successor: plan.successor,
        actorId: caller.id,
        actorEmail: caller.email,
      })
      .returning()
    if (!operation) throw new Error('The operation was not stored.')
    if (plan.steps.length > 0)
      await tx.insert(steps).values(plan.steps.map((_step, position) => ({ operationId: operation.id, position })))

    const changes = maskedChanges(plan)
    await writeAudit(tx, caller, {
      action: 'plan.apply',
      account,
      target: { id: resourceId, name: plan.name },
      before: Object.fromEntries(changes.map(({ path, before }) => [path, before])),
      after: Object.fromEntries(changes.map(({ path, after }) => [path, after])),
      detail: {
        title: plan.title,
        author: plan.authorEmail,
        approver: (await approvalOf(tx, account, plan))?.deciderEmail ?? undefined,
        planId: plan.id,
        operationId: operation.id,
        nodes: { before: plan.nodesBefore, after: plan.nodesAfter },
      },
    })
    if (plan.action === 'none')
      await closeOperation(tx, { operation, plan, account, step: null }, { state: 'succeeded' })
    else await wakeFirstInLine(tx, operation.lockKey)
    return operation.id
  })
}
