import { sql } from 'drizzle-orm'
import type { Queryable } from '@/db/client'
import { prepared } from '@/db/prepared'

const nextValue = prepared([], (db) => db.select({ value: sql`value` }).from(sql`nextval('observation_order') value`))

/** Take one just before reading a cloud, and store what was read under it. */
export async function nextObservationOrder(db: Queryable): Promise<number> {
  return Number((await nextValue(db, {}))[0]?.value)
}
