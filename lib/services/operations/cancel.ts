import { eq } from 'drizzle-orm'
import { operations } from '@/db/schema'
import { closeOperations } from '@/lib/engine/operation/finish'
import { writeAudit } from '@/lib/store/audit'
import { changeAccount } from '@/lib/store/changes'
import { enqueue } from '@/lib/store/jobs'
import type { Caller } from '../caller'
import { ServiceError } from '../errors'
import { getOperation } from './get'
import { runFor } from './internal'
import type { OperationView } from './views'

/** A running operation stops before its next step: what the cloud has begun cannot be called back. */
export async function cancelOperation(caller: Caller, id: string): Promise<OperationView> {
  const { account } = await runFor(caller, id)
  await changeAccount(account.id, async (tx) => {
    const run = await runFor(caller, id, tx)
    const { operation, plan, step } = run
    if (operation.finishedAt)
      throw new ServiceError(
        'conflict',
        `This operation has ended: it ${operation.state === 'cancelled' ? 'was cancelled' : operation.state}.`,
      )
    const target = { id: operation.resourceId, name: plan.name }
    await writeAudit(tx, caller, {
      action: 'operation.cancel',
      account,
      target,
      detail: { operationId: operation.id, title: plan.title },
    })
    if (operation.state !== 'running') return closeOperations(tx, [{ run, ending: { state: 'cancelled' } }])
    await tx.update(operations).set({ cancelRequested: true }).where(eq(operations.id, operation.id))
    if (step?.state !== 'sending' && step?.state !== 'retrying') await enqueue(tx, 'advance', operation.id)
  })
  return getOperation(caller, id)
}
