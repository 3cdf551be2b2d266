import { eq, inArray, or } from 'drizzle-orm'
import type { Transaction } from '@/db/client'
import { type Plan, type Resource, resources } from '@/db/schema'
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
import { writeObservations } from '@/lib/store/inventory/observations'
import { takeObservationOrders } from '@/lib/store/inventory/order'
import { findByCloudId, findResources, idsByCloudId } from '@/lib/store/inventory/resource'
import type { NumberedRead } from '../shared-reads'
import { bindResource } from './record'
import type { Run } from './run'

export interface Ended {
  run: Run
  succeeded: boolean
  /** Absent when the last read failed. */
  reading?: NumberedRead
}

function leavesNothing({ run: { operation, plan }, succeeded, reading }: Ended): boolean {
  if (succeeded) return plan.action === 'delete'
  return operation.ref.cloudId === null || (plan.action === 'create' && reading?.observed === null)
}

/** Brings the inventory in line with operations of one account that have ended, each on a resource of its own. */
export async function settleResources(tx: Transaction, accountId: string, all: Ended[]): Promise<void> {
  const ended = all.filter(({ run }) => run.plan.action !== 'clean-up')
  const staying = ended.filter((each) => !leavesNothing(each))
  await bindResults(tx, accountId, staying)
  const observations = staying.flatMap(({ run, reading }) =>
    reading?.observed ? { kind: kindOf(run.plan.kind), observed: reading.observed, order: reading.order } : [],
  )
  await writeObservations(tx, accountId, observations)
  const ids = staying.map(({ run }) => run.operation.resourceId)
  const rows = await findResources(tx, ids)
  for (const each of staying) await settleApplied(tx, each, rows.get(each.run.operation.resourceId))
  for (const { run } of ended.filter(leavesNothing)) await removeResource(tx, run.operation.resourceId)
}

async function bindResults(tx: Transaction, accountId: string, ended: Ended[]): Promise<void> {
  const results = ended.flatMap(({ run: { operation }, succeeded, reading }) =>
    succeeded ? { operation, cloudId: reading?.observed?.cloudId ?? operation.successor?.cloudId } : [],
  )
  const cloudIds = results.flatMap(({ cloudId }) => cloudId ?? [])
  const bound = await idsByCloudId(tx, accountId, cloudIds)
  for (const { operation, cloudId } of results) {
    const { resourceId, successor } = operation
    if (cloudId && bound.get(cloudId) !== resourceId) await bindResource(tx, operation, cloudId)
    // Set here, so that the new name is not taken for a rename.
    if (successor)
      await tx.update(resources).set({ cloudName: successor.cloudName }).where(eq(resources.id, resourceId))
  }
}

async function settleApplied(tx: Transaction, { run, succeeded }: Ended, row: Resource | undefined): Promise<void> {
  const { operation, plan } = run
  const kind = kindOf(plan.kind)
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
