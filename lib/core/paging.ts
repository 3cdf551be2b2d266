import { CloudError } from './cloud-error'
import { mapLimited } from './concurrency'

const ATTEMPTS = 3
const PAGES_AT_ONCE = 4

export type CountedPage<Row> = { rows: Row[] | undefined; total: number | undefined }

/**
 * Every row of a listing that goes by page, from 0. A row that comes or goes meanwhile shifts the pages, and could
 * hide another, so the listing counts only if the total stayed the same and is met.
 */
export async function allByPosition<Row>(
  idOf: (row: Row) => string | undefined,
  readPage: (index: number) => Promise<CountedPage<Row>>,
): Promise<Row[]> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
    const first = await readPage(0)
    const total = first.total ?? 0
    // A cloud may give smaller pages than were asked for.
    const length = first.rows?.length ? Math.ceil(total / first.rows.length) - 1 : 0
    const later = await mapLimited(
      Array.from({ length }, (_, index) => index + 1),
      PAGES_AT_ONCE,
      readPage,
    )
    const rows = new Map([first, ...later].flatMap((page) => page.rows ?? []).map((row) => [idOf(row), row]))
    if (rows.size >= total && later.every((page) => page.total === total)) return [...rows.values()]
  }
  throw new CloudError('unreachable', 'The list kept changing while its pages were read.')
}

/** Every row of a listing in which each page names the next. */
export async function allByToken<Row>(
  readPage: (token: string | undefined) => Promise<{ rows: Row[]; next: string | undefined }>,
): Promise<Row[]> {
  const found: Row[] = []
  let token: string | undefined
  do {
    const { rows, next } = await readPage(token)
    found.push(...rows)
    token = next
  } while (token)
  return found
}
