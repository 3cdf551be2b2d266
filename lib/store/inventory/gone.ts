import { and, inArray, lt, not, type SQL, sql } from 'drizzle-orm'
import type { Transaction } from '@/db/client'
import { resources } from '@/db/schema'
import { leaveParts } from '../parts'
import { markNodesGone } from './nodes'

/** True of a resource whose row an operation is about to write, or is writing. */
export const underOperation = sql<boolean>`exists (
  select from operations o where o.resource_id = "resources"."id" and o.state = 'running')`

/** A managed resource stays listed as gone until someone stops managing it. */
export async function markGone(tx: Transaction, ids: string[], order: number): Promise<void> {
  if (ids.length === 0) return
  await tx
    .update(resources)
    .set({
      goneAt: sql`coalesce(gone_at, now())`,
      observedOrder: order,
      digest: null,
      wantedNodes: 0,
      zones: [],
      drift: [],
      driftSince: null,
      staleSince: null,
    })
    .where(inArray(resources.id, ids))
  await markNodesGone(tx, sql`resource_id = any(${sql.param(ids)}::uuid[])`)
  await leaveParts(tx, ids)
}

/** Those of these rows that a read with this order may speak for: none written since it began, or under an operation. */
export function settledBefore(ids: string[], order: number): SQL | undefined {
  return and(inArray(resources.id, ids), lt(resources.observedOrder, order), not(underOperation))
}

/** For resources that a complete read did not find. */
export async function markGoneUnlessBusy(tx: Transaction, ids: string[], order: number): Promise<void> {
  const rows = await tx.select({ id: resources.id }).from(resources).where(settledBefore(ids, order))
  await markGone(
    tx,
    rows.map((row) => row.id),
    order,
  )
}
