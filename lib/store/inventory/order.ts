import { sql } from 'drizzle-orm'
import { database, type Queryable } from '@/db/client'
import { readTogether } from '@/db/read-together'

export async function takeObservationOrders(db: Queryable, count: number): Promise<number[]> {
  const { rows } = await db.execute<{ value: string }>(
    sql`select nextval('observation_order') as value from generate_series(1, ${count}::int)`,
  )
  return rows.map(({ value }) => Number(value))
}

const orderFor = readTogether(async (askers: symbol[]) => {
  const orders = await takeObservationOrders(database(), askers.length)
  return (asker) => Number(orders[askers.indexOf(asker)])
})

/** Take one just before reading a cloud, and store what was read under it. */
export const nextObservationOrder = (): Promise<number> => orderFor(Symbol())
