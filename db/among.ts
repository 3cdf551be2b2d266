import { type SQL, type SQLWrapper, sql } from 'drizzle-orm'

/** As `inArray`, with one parameter however many the ids. */
export const isAmong = (column: SQLWrapper, ids: string[]): SQL => sql`${column} = any(${sql.param(ids)}::uuid[])`
