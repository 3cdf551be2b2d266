import { stringify } from 'csv-stringify/sync'
import type { Page } from './view-parts'

export type CsvColumns<Item> = Record<string, (item: Item) => unknown>

/** A spreadsheet would run a cell that starts like a formula, so such a cell gets a leading apostrophe. */
const AS_TEXT = { escape_formulas: true, record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ } as const

/** A whole list as CSV, a page at a time. The first page is read at once, so that a refusal comes before any of the file. */
export async function csvOf<Item>(
  columns: CsvColumns<Item>,
  read: (cursor?: string) => Promise<Page<Item>>,
): Promise<ReadableStream<Uint8Array>> {
  let page = await read()
  const encoded = (rows: unknown[][], bom = false): Uint8Array => Buffer.from(stringify(rows, { ...AS_TEXT, bom }))
  return new ReadableStream({
    start: (stream) => stream.enqueue(encoded([Object.keys(columns)], true)),
    async pull(stream) {
      stream.enqueue(encoded(page.items.map((item) => Object.values(columns).map((cell) => cell(item)))))
      if (page.nextCursor) page = await read(page.nextCursor)
      else stream.close()
    },
  })
}
