import { type SQL, sql } from 'drizzle-orm'
import { resources } from '@/db/schema'
import { HEALTHS, type Health } from '@/lib/core/observation'

/** How many nodes of these healths a resource has, from the counts in its own row. */
export function nodeTotal(healths: readonly Health[] = HEALTHS, inZone?: string): SQL<number> {
  const terms = sql.raw(healths.map((health) => `(zone->>'${health}')::int`).join(' + '))
  const where = inZone ? sql`where zone->>'zone' = ${inZone}` : sql``
  return sql`(select coalesce(sum(${terms}), 0)::int from jsonb_array_elements(${resources.zones}) zone ${where})`
}
