import { eq, inArray, or } from 'drizzle-orm'
import type { Transaction } from '@/db/client'
import { type Plan, resources } from '@/db/schema'
import type { Kind } from '@/lib/core/kind'
import { presentSpec } from '@/lib/core/merge'
import { isOwnStep } from '@/lib/core/operation'
import { appliedAfter } from '@/lib/core/ownership'
import { sizesLeftBy } from '@/lib/core/plan-result'
import { shapeOf } from '@/lib/core/shape'
import { sleepAfter, wakingSpec } from '@/lib/core/sleep'
import { kindOf } from '@/lib/providers/specs'
import { setApplied } from '@/lib/store/inventory/applied'
import { recordFiles } from '@/lib/store/inventory/declared'
import { markGone } from '@/lib/store/inventory/gone'
import { takeObservationOrders } from '@/lib/store/inventory/order'
import { findByCloudId, findResource, writeResource } from '@/lib/store/inventory/resource'
import type { NumberedRead } from '../shared-reads'
import { bindResource } from './record'
import type { Run } from './run'

/** Brings the inventory in line with an operation that has ended. `reading` is absent when the last read failed. */
export async function settleResource(
  tx: Transaction,
  run: Run,
  succeeded: boolean,
  reading?: NumberedRead,
): Promise<void> {
  const { operation, plan } = run
  const kind = kindOf(plan.kind)
  if (plan.action === 'clean-up') return
  if (succeeded && plan.action === 'delete') return removeResource(tx, operation.resourceId)
  if (!succeeded && operation.ref.cloudId === null) return removeResource(tx, operation.resourceId)

  const cloudId = reading?.observed?.cloudId ?? operation.successor?.cloudId
  if (succeeded && cloudId) await bindResource(tx, operation, cloudId)
  if (succeeded && operation.successor) {
    // Set here, so that the new name is not taken for a rename.
    await tx
      .update(resources)
      .set({ cloudName: operation.successor.cloudName })
      .where(eq(resources.id, operation.resourceId))
  }
  if (reading?.observed) {
    await writeResource(tx, { accountId: operation.accountId, kind, observed: reading.observed, order: reading.order })
  } else if (reading && !succeeded && plan.action === 'create') {
    return removeResource(tx, operation.resourceId)
  }

  const row = await findResource(tx, operation.resourceId)
  if (!row?.applied) return
  if (succeeded && plan.after === null) return setApplied(tx, kind, row, null)
  const actor = { id: operation.actorId, email: operation.actorEmail }
  await recordFiles(tx, row, { plan, account: run.account, actor, succeeded })
  if (!succeeded) await keepSuccessor(tx, run)
  // Where the cloud never took anything on, whatever has moved is someone else's doing, and stays drift.
  if (!hasTakenEffect(run, succeeded)) return
  // What is applied stays the waking spec, so that a sleep is neither drift nor a change that anyone asked for.
  const sleep = sleepAfter(plan, row.sleep, succeeded)
  const { from = null, to = null } = plan.sleep ?? {}
  const outcome = {
    before: plan.before && wakingSpec(kind, plan.before, from),
    after: wakingSpec(kind, plan.after ?? row.applied, to),
    claims: plan.claims,
    succeeded,
    interim: interimPaths(kind, plan),
  }
  const observed = wakingSpec(kind, row.observed, plan.sleep && sleep)
  await setApplied(tx, kind, { ...row, sleep }, appliedAfter(kind, row.applied, observed, outcome))
}

function interimPaths({ pool }: Kind, { steps }: Plan): string[] {
  const size = pool && sizesLeftBy(steps).length > 0 ? [pool.sizeField.path] : []
  return [...size, ...steps.flatMap(({ leaves }) => Object.keys(leaves?.values ?? {}))]
}

function hasTakenEffect({ plan, step }: Run, succeeded: boolean): boolean {
  if (plan.action === 'create' || (succeeded && (plan.claims.length > 0 || plan.sleep))) return true
  const accepted = step ? plan.steps.slice(0, step.position + Number(step.delivery === 'accepted')) : plan.steps
  return !accepted.every(isOwnStep)
}

/** Unlike a resource that vanished, one that we deleted or never made does not stay listed. Nor do its pools. */
async function removeResource(tx: Transaction, id: string): Promise<void> {
  const rows = await tx
    .select({ id: resources.id })
    .from(resources)
    .where(or(eq(resources.id, id), eq(resources.clusterId, id)))
  const ids = rows.map((row) => row.id)
  const [order = 0] = await takeObservationOrders(tx, 1)
  await markGone(tx, ids, order)
  await tx.update(resources).set({ applied: null }).where(inArray(resources.id, ids))
}

/** The successor of a replacement that stopped half-way is listed under its own name, where it can be deleted. */
async function keepSuccessor(tx: Transaction, { operation, plan }: Run): Promise<void> {
  const cloudId = operation.successor?.cloudId
  const row = cloudId ? await findByCloudId(tx, operation.accountId, cloudId) : undefined
  const kind = kindOf(plan.kind)
  if (row) await setApplied(tx, kind, row, presentSpec(shapeOf(kind.schema), row.observed, plan.after))
}
