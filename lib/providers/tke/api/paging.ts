import { CloudError } from '@/lib/core/cloud-error'
import { chunked, mapLimited } from '@/lib/core/concurrency'

export const PAGE_SIZE = 100
export const CALLS_AT_ONCE = 4
const ATTEMPTS = 3

export type PageRange = { Offset: number; Limit: number }
export type Page<Row> = { total: number | undefined; rows: Row[] | undefined }

/** Pages go by offset, so a row that leaves meanwhile makes a later one slip past. The whole read is then repeated. */
export async function allPages<Row>(
  idOf: (row: Row) => string | undefined,
  read: (range: PageRange) => Promise<Page<Row>>,
): Promise<Row[]> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
    const first = await read({ Offset: 0, Limit: PAGE_SIZE })
    const total = first.total ?? 0
    const offsets = Array.from({ length: Math.ceil(total / PAGE_SIZE) - 1 }, (_, index) => (index + 1) * PAGE_SIZE)
    const pages = [first, ...(await mapLimited(offsets, CALLS_AT_ONCE, (Offset) => read({ Offset, Limit: PAGE_SIZE })))]
    const rows = new Map(pages.flatMap((page) => page.rows ?? []).map((row) => [idOf(row), row]))
    if (rows.size >= total && pages.every((page) => (page.total ?? 0) >= total)) return [...rows.values()]
  }
  throw new CloudError('unreachable', 'The list kept changing while its pages were read.')
}

/** The rows that still exist, by id. No ids means no call: the API would answer with every row. */
export async function byIds<Row>(
  ids: readonly (string | undefined)[],
  idOf: (row: Row) => string | undefined,
  read: (ids: string[]) => Promise<Row[] | undefined>,
): Promise<Map<string | undefined, Row>> {
  const wanted = ids.filter((id): id is string => Boolean(id))
  const pages = await mapLimited(chunked(wanted, PAGE_SIZE), CALLS_AT_ONCE, read)
  return new Map(pages.flatMap((rows) => rows ?? []).map((row) => [idOf(row), row]))
}
