import { and, eq, getTableColumns, ne, type SQL, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database, type Queryable } from '@/db/client'
import { readTogether } from '@/db/read-together'
import { type StepRow, steps } from '@/db/schema'

const isStep = (step: StepRow): SQL | undefined =>
  and(eq(steps.operationId, step.operationId), eq(steps.position, step.position))

/** True of the step's row while no other worker has touched it since it was read. */
export const isUntouched = (step: StepRow): SQL | undefined => and(isStep(step), eq(steps.claim, step.claim))

/** True while the write that this worker sent is unaccounted for. Its reply counts even after another has taken over. */
export const awaitsReply = (step: StepRow): SQL | undefined =>
  and(isStep(step), eq(steps.state, 'sending'), eq(steps.sentAt, step.sentAt ?? new Date(0)))

export const isStillHeld = readTogether(async (asked: StepRow[]) => {
  const { operationId, position, claim } = steps
  const held = await database()
    .select({ operationId, position, claim })
    .from(steps)
    .where(
      isAmong(
        operationId,
        asked.map((step) => step.operationId),
      ),
    )
  const keyOf = (step: (typeof held)[number]): string => `${step.operationId} ${step.position} ${step.claim}`
  const keys = new Set(held.map(keyOf))
  return (step) => keys.has(keyOf(step))
})

/**
 * Compare and set. `undefined` means that another worker has the step, and this one must stop. The `effect` is a
 * call of an SQL function, which happens with the change or not at all.
 */
export async function updateStep(
  db: Queryable,
  held: SQL | undefined,
  change: Partial<StepRow>,
  effect: SQL = sql`null`,
): Promise<StepRow | undefined> {
  const [row] = await db
    .update(steps)
    .set({ ...change, claim: sql`claim + 1` })
    .where(held)
    .returning({ ...getTableColumns(steps), effect })
  return row
}

/** Changes each step of an operation that is not done, and so takes it from any worker that holds it. */
export async function changeRemainingSteps(
  db: Queryable,
  operationId: string,
  changeOf: (step: StepRow, isNext: boolean) => Partial<StepRow>,
): Promise<void> {
  const isLeft = and(eq(steps.operationId, operationId), ne(steps.state, 'done'))
  const remaining = await db.select().from(steps).where(isLeft).orderBy(steps.position).for('update')
  for (const step of remaining) await updateStep(db, isStep(step), changeOf(step, step === remaining[0]))
}
