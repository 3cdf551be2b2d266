import { and, eq, type SQL, sql } from 'drizzle-orm'
import type { Queryable } from '@/db/client'
import { type StepRow, steps } from '@/db/schema'

const isStep = (step: StepRow): SQL | undefined =>
  and(eq(steps.operationId, step.operationId), eq(steps.position, step.position))

/** True of the step's row while no other worker has touched it since it was read. */
export const isUntouched = (step: StepRow): SQL | undefined => and(isStep(step), eq(steps.claim, step.claim))

/** True while the write that this worker sent is unaccounted for. Its reply counts even after another has taken over. */
export const awaitsReply = (step: StepRow): SQL | undefined =>
  and(isStep(step), eq(steps.state, 'sending'), eq(steps.sentAt, step.sentAt ?? new Date(0)))

/** Compare and set. `undefined` means that another worker has the step, and this one must stop. */
export async function updateStep(
  db: Queryable,
  held: SQL | undefined,
  change: Partial<StepRow>,
): Promise<StepRow | undefined> {
  const [row] = await db
    .update(steps)
    .set({ ...change, claim: sql`claim + 1` })
    .where(held)
    .returning()
  return row
}
