import { and, ilike, or, type SQL, sql } from 'drizzle-orm'
import { database } from '@/db/client'
import { audit, auditNames, INDEXED_NAME_LENGTH, indexedName } from '@/db/schema'
import { containing } from '../paging'

/** Where more names than this match, so do enough entries for a walk from the newest to fill its page soon. */
export const MOST_LOOKED_UP = 2000
const MOST_BOUNDED = 50

const SEARCHED = [audit.actor, audit.targetName]

/** Finds the text among the log's names, which are few, and then the entries by those names. */
export async function searchAudit(text: string): Promise<SQL | undefined> {
  const found = await database()
    .select()
    .from(auditNames)
    .where(ilike(auditNames.name, containing(text)))
    .limit(MOST_LOOKED_UP + 1)
  const names = found.map(({ name }) => name)
  if (names.length === 0) return sql`false`
  if (names.length > MOST_LOOKED_UP || names.some((name) => name.length >= INDEXED_NAME_LENGTH))
    return or(...SEARCHED.map((column) => ilike(column, containing(text))))

  const given = sql`${sql.param(names)}::text[]`
  const keys = SEARCHED.map((column) => indexedName(sql`${column}`))
  const lastIds = keys.map((key) => sql`(select max(${audit.id}) from ${audit} where ${key} = name)`)
  // Someone who left long ago may have many entries, and a walk from the newest would pass all those made since.
  const isNoLater = sql`${audit.id} <= (select max(greatest(${sql.join(lastIds, sql`, `)})) from unnest(${given}) name)`
  return and(
    or(...keys.map((key) => sql`${key} = any(${given})`)),
    names.length <= MOST_BOUNDED ? isNoLater : undefined,
  )
}
