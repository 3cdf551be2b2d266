import { type SQL, type SQLWrapper, sql } from 'drizzle-orm'
import * as z from 'zod'
import { errorAt } from '@/lib/core/problem'
import { invalid } from './errors'
import { parseInput } from './input'
import { type Page, type ShortListQuery, shortListQuery } from './view-parts'

const KEY_TYPES = { text: z.string().refine((text) => !text.includes('\0')), uuid: z.guid(), bigint: z.int() }

/**
 * A value to sort by. The last key must be unique, and none may be null. The first ones may be numbers, for a part
 * of a list whose rows all share them.
 */
export type SortKey = [value: SQLWrapper | number, type: keyof typeof KEY_TYPES]

export interface Paging {
  /** Select it as `sortKey`. */
  sortKey: SQL<unknown[]>
  after: SQL | undefined
  orderBy: SQL[]
  /** One more than was asked for, which tells whether there is a next page. */
  limit: number
  page<Row extends { sortKey: unknown[] }, Item>(rows: Row[], total: number, view: (row: Row) => Item): Page<Item>
}

/** Pages by key and not by offset, so that the last page costs what the first does and no row is skipped. */
export function paging(keys: SortKey[], query: { limit: number; cursor?: string; direction?: 'asc' | 'desc' }): Paging {
  const list = (items: SQLWrapper[]): SQL => sql.join(items, sql`, `)
  const isDescending = query.direction === 'desc'
  const from = query.cursor ? readCursor(query.cursor, keys) : undefined
  // The numbers are compared here, since an index cannot give an order that begins with one.
  const varying = keys.flatMap(([value, type], index) =>
    typeof value === 'number' ? [] : { value, bound: sql`${from?.[index]}::${sql.raw(type)}` },
  )
  const values = list(varying.map(({ value }) => value))
  const lead = keys
    .map(([value], index) => (typeof value === 'number' ? value - Number(from?.[index]) : 0))
    .find(Boolean)
  const after = lead
    ? sql`${isDescending ? lead < 0 : lead > 0}`
    : sql`(${values}) ${sql.raw(isDescending ? '<' : '>')} (${list(varying.map(({ bound }) => bound))})`
  return {
    sortKey: sql`json_build_array(${values})`,
    after: from && after,
    orderBy: varying.map(({ value }) => sql`${value} ${sql.raw(isDescending ? 'desc' : 'asc')}`),
    limit: query.limit + 1,
    page(rows, total, view) {
      const last = rows.length > query.limit ? rows[query.limit - 1] : undefined
      const nextCursor = last ? Buffer.from(JSON.stringify(last.sortKey)).toString('base64url') : null
      return { items: rows.slice(0, query.limit).map(view), total, nextCursor }
    },
  }
}

function readCursor(cursor: string, keys: SortKey[]): unknown[] {
  try {
    const values: unknown[] = JSON.parse(Buffer.from(cursor, 'base64url').toString())
    return keys.map(([, type], index) => KEY_TYPES[type].parse(values[index]))
  } catch {
    throw invalid([errorAt('cursor', 'Not a cursor that this list gave out in this order.')])
  }
}

/** A page of a list that is at hand in full. Its cursor is the id of its first item. */
export function pageWithin<Row extends { id: string }, Item>(
  all: Row[],
  input: ShortListQuery,
  view: (row: Row) => Item,
): Page<Item> {
  const { limit, cursor } = parseInput(shortListQuery, input)
  const start = cursor ? all.findIndex(({ id }) => id === cursor) : 0
  if (start < 0) throw invalid([errorAt('cursor', 'Not a cursor that this list gave out.')])
  return {
    items: all.slice(start, start + limit).map(view),
    total: all.length,
    nextCursor: all[start + limit]?.id ?? null,
  }
}

/** A pattern for `ilike` in which the user's text is only text. */
export const literally = (text: string): string => text.replace(/[\\%_]/g, '\\$&')

export const containing = (text: string): string => `%${literally(text)}%`
