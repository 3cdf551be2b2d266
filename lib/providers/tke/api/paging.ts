import pMap from 'p-map'
import { chunked } from '@/lib/core/batches'
import { type CountedPage, type PagedRows, readByPosition, wholeRows } from '@/lib/core/paging'
import { readByIds } from '@/lib/outbound/share'
import type { Api } from './client'

export const PAGE_SIZE = 100
export const CALLS_AT_ONCE = 4

export type PageRange = { Offset: number; Limit: number }

export function readPages<Row>(
  idOf: (row: Row) => string | undefined,
  read: (range: PageRange) => Promise<CountedPage<Row>>,
): Promise<PagedRows<Row>> {
  return readByPosition(idOf, (index) => read({ Offset: index * PAGE_SIZE, Limit: PAGE_SIZE }))
}

/** Fails while rows keep coming and going. */
export function allPages<Row>(
  idOf: (row: Row) => string | undefined,
  read: (range: PageRange) => Promise<CountedPage<Row>>,
): Promise<Row[]> {
  return readPages(idOf, read).then(wholeRows)
}

type Finder<Row> = (api: Api, ids: readonly (string | undefined)[]) => Promise<Map<string | undefined, Row>>

/** Finds the rows that still exist, by id. Callers with few ids share a call. */
export function byIds<Row>(
  idOf: (row: Row) => string | undefined,
  read: (api: Api, ids: string[]) => Promise<Row[] | undefined>,
): Finder<Row> {
  const readPage = readByIds(async (api: Api, ids) => (await read(api, ids)) ?? [], idOf, PAGE_SIZE)
  return async (api, ids) => {
    const wanted = ids.filter((id): id is string => Boolean(id))
    const pages = await pMap(chunked(wanted, PAGE_SIZE), (page) => readPage(api, page), { concurrency: CALLS_AT_ONCE })
    return new Map(pages.flat().map((row) => [idOf(row), row]))
  }
}
