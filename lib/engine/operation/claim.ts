import { and, eq, getTableColumns, ne, sql } from 'drizzle-orm'
import { toSnakeCase } from 'drizzle-orm/casing'
import { isAmong } from '@/db/among'
import { database, type Queryable } from '@/db/client'
import { readTogether } from '@/db/read-together'
import { type StepRow, steps } from '@/db/schema'
import { storable } from '@/lib/core/storable'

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

export interface StepUpdate {
  /** As it was read. The update holds only if no other worker has touched it since. */
  step: StepRow
  change: Partial<StepRow>
  /** The reply to this worker's write counts even after another has taken over, while that write is unaccounted for. */
  isReply?: boolean
}

/** Compare and set. `undefined` means that another worker has that step, and this one must stop. */
export async function updateSteps(db: Queryable, updates: StepUpdate[]): Promise<(StepRow | undefined)[]> {
  if (updates.length === 0) return []
  const given = updates.map(({ step, change, isReply }) => ({
    ...{ id: step.operationId, place: step.position, held: isReply ? null : step.claim, sent: step.sentAt },
    change: Object.fromEntries(Object.entries(storable(change)).map(([key, value]) => [toSnakeCase(key), value])),
  }))
  const columns = [...new Set(updates.flatMap(({ change }) => Object.keys(change)))].map((key) => [
    key,
    sql`(jsonb_populate_record(steps, change)).${sql.identifier(toSnakeCase(key))}`,
  ])
  const rows = await db
    .update(steps)
    .set({ ...Object.fromEntries(columns), claim: sql`claim + 1` })
    .from(
      sql`jsonb_to_recordset(${JSON.stringify(given)}::jsonb) given (id uuid, place int, held int, sent timestamptz, change jsonb)`,
    )
    .where(sql`operation_id = id and position = place and coalesce(claim = held, state = 'sending' and sent_at = sent)`)
    .returning(getTableColumns(steps))
  return given.map(({ id, place }) => rows.find((row) => row.operationId === id && row.position === place))
}

/** Changes each step of an operation that is not done, and so takes it from any worker that holds it. */
export async function changeRemainingSteps(
  db: Queryable,
  operationId: string,
  changeOf: (step: StepRow, isNext: boolean) => Partial<StepRow>,
): Promise<void> {
  const isLeft = and(eq(steps.operationId, operationId), ne(steps.state, 'done'))
  const remaining = await db.select().from(steps).where(isLeft).orderBy(steps.position).for('update')
  const updates = remaining.map((step, index) => ({ step, change: changeOf(step, index === 0) }))
  await updateSteps(db, updates)
}
