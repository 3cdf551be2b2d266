import { inArray, sql } from 'drizzle-orm'
import { database } from '@/db/client'
import { resources } from '@/db/schema'

const firstSickness = sql<string | null>`(
  select n.name || ': ' || coalesce(n.reason, n.state) from nodes n
  where n.resource_id = "resources"."id" and n.health = 'unhealthy' and n.gone_at is null order by n.name limit 1)`

/** What the first unhealthy node of each resource reports, by the resource's id. */
export async function sicknessesOf(ailing: { id: string }[]): Promise<Map<string, string | undefined>> {
  const ids = ailing.map(({ id }) => id)
  if (ids.length === 0) return new Map()
  const rows = await database()
    .select({ id: resources.id, sickness: firstSickness })
    .from(resources)
    .where(inArray(resources.id, ids))
  return new Map(rows.map(({ id, sickness }) => [id, sickness ?? undefined]))
}
