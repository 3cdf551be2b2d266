import { isIP } from 'node:net'
import { eq, ilike, or, type SQL, sql } from 'drizzle-orm'
import { nodes } from '@/db/schema'
import { containing } from '../paging'

/** A whole address matches exactly. Any other text is part of a name, or a machine's id. */
export function matchingNodes(text: string): SQL | undefined {
  if (!isIP(text) || text.includes('%')) return or(ilike(nodes.name, containing(text)), eq(nodes.cloudId, text))
  return sql`${nodes.id} in (select node_id from addresses where address = ${text}::inet and held_until is null)`
}
