import { and, gt, isNull, lte, or, type SQL, sql } from 'drizzle-orm'
import { addresses, nodes } from '@/db/schema'
import { parseSearch } from '@/lib/core/search-text'
import { containing } from '../paging'
import type { NodeView } from './views'

export interface NodeSearch {
  where: SQL | undefined
  /** Select it as `held`: when the node had the address that was asked for. */
  held: SQL<NodeView['held']>
  /** 0 for a node that matches now, and 1 for one that only did. */
  rank?: SQL
}

const UTC = sql.raw(`at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'`)

/** With no text and no moment it is the present nodes. A search also finds departed ones, unless `presentOnly`. */
export function searchNodes(typed: string | undefined, at: Date | undefined, presentOnly: boolean): NodeSearch {
  const isPresent = isNull(nodes.goneAt)
  const existed = at && and(lte(nodes.createdAt, at), or(isPresent, gt(nodes.goneAt, at)))
  if (!typed) return { where: existed ?? isPresent, held: sql`null` }

  const { range, label, text } = parseSearch(typed)
  const stillHeld = isNull(addresses.heldUntil)
  const when = at
    ? and(lte(addresses.heldFrom, at), or(stillHeld, gt(addresses.heldUntil, at)))
    : presentOnly
      ? stillHeld
      : undefined
  const holding = and(sql`${addresses.address} <<= network(${range ?? null}::inet)`, when)
  const holdings = sql`from ${addresses} where ${addresses.nodeId} = ${nodes.id} and ${holding}`
  const byText = or(
    label && sql`${nodes.labels} @> ${JSON.stringify({ [label.key]: label.value })}::jsonb`,
    text ? sql`${nodes.name} ilike ${containing(text)} or ${nodes.cloudId} = ${text}` : undefined,
  )
  const alsoByText = byText ? sql`union all select ${nodes.id} from ${nodes} where ${byText}` : sql``
  // Not joined with "or", under which each row would be compared with every holder.
  const matches = range
    ? sql`${nodes.id} in (select ${addresses.nodeId} from ${addresses} where ${holding} ${alsoByText})`
    : byText
  return {
    where: and(matches, existed ?? (presentOnly ? isPresent : undefined)),
    held: range
      ? sql`(select json_build_object('address', host(address), 'from', to_char(held_from ${UTC}), 'until', to_char(held_until ${UTC}))
          ${holdings} order by held_until desc nulls first limit 1)`
      : sql`null`,
    rank:
      range && !text
        ? sql`(not exists (select ${holdings} and ${stillHeld}))::int`
        : sql`(${nodes.goneAt} is not null)::int`,
  }
}
