import { CloudError } from '@/lib/core/cloud-error'

const ATTEMPTS = 2

/**
 * Every row of a listing by page number. A row that comes or goes meanwhile shifts the pages, and could hide another,
 * so the listing counts only if the total stayed the same and is met.
 */
export async function allPages<Row>(
  idOf: (row: Row) => string | undefined,
  readPage: (number: number) => Promise<{ rows: Row[] | undefined; total: number | undefined }>,
): Promise<Row[]> {
  for (let attempt = 1; attempt <= ATTEMPTS; attempt += 1) {
    const found = new Map<string | undefined, Row>()
    const totals = new Set<number>()
    let received = 0
    for (let number = 1, isLast = false; !isLast; number += 1) {
      const { rows = [], total = 0 } = await readPage(number)
      for (const row of rows) found.set(idOf(row), row)
      totals.add(total)
      received += rows.length
      isLast = rows.length === 0 || received >= total
    }
    if (totals.size === 1 && found.size >= Math.max(...totals)) return [...found.values()]
  }
  throw new CloudError('unreachable', "Alibaba's list kept changing while it was being read.")
}

export async function allByToken<Row>(
  readPage: (token: string | undefined) => Promise<{ rows: Row[]; next: string | undefined }>,
): Promise<Row[]> {
  const found: Row[] = []
  let token: string | undefined
  do {
    const { rows, next } = await readPage(token)
    found.push(...rows)
    token = next || undefined
  } while (token)
  return found
}
