import { type SQL, sql } from 'drizzle-orm'
import type { Queryable } from '@/db/client'
import { deleteSecrets } from './secrets'

const REFERENCE = /sealed:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g

/** The references to secrets in rows that were read as text. */
export const referencesIn = (rows: { body: string }[]): string[] =>
  rows.flatMap(({ body }) => body.match(REFERENCE) ?? [])

async function referencesHeld(db: Queryable, where: SQL): Promise<string[]> {
  const { rows } = await db.execute<{ body: string }>(sql`
    select body from (
      select concat(before, after) as body from plans where ${where}
      union all select pasted from kubernetes_links where ${where}
      union all select applied::text from resources where ${where}) as specs
    where body like '%sealed:%'`)
  return referencesIn(rows)
}

/** The secrets of an account's plans and resources, such as node passwords. */
export const resourceSecretsOf = (db: Queryable, accountId: string): Promise<string[]> =>
  referencesHeld(db, sql`account_id = ${accountId}`)

/** Deletes those of these secrets that belong to no plan or resource any more, and to nothing else. */
export async function forgetUnusedSecrets(db: Queryable, references: string[]): Promise<void> {
  if (references.length === 0) return
  const held = new Set(await referencesHeld(db, sql`true`))
  await deleteSecrets(
    db,
    references.filter((reference) => !held.has(reference)),
  )
}
