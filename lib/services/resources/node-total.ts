import { type SQL, sql } from 'drizzle-orm'
import { resources } from '@/db/schema'
import { HEALTHS, type Health } from '@/lib/core/observation'

/** How many nodes a resource has, of one health or in one zone, from the counts in its own row. */
export function nodeTotal(health?: Health, inZone?: string): SQL<number> {
  if (!health && !inZone) return sql`${resources.nodeCount}`
  const terms = sql.raw((health ? [health] : HEALTHS).map((each) => `(zone->>'${each}')::int`).join(' + '))
  const where = inZone ? sql`where zone->>'zone' = ${inZone}` : sql``
  return sql`(select coalesce(sum(${terms}), 0)::int from jsonb_array_elements(${resources.zones}) zone ${where})`
}
