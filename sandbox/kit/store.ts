import {
  appendFileSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs'
import path from 'node:path'

/** A map that outlives the process. A row changed in place is saved by setting it again. */
export interface Table<Row> {
  get(key: string): Row | undefined
  has(key: string): boolean
  set(key: string, row: Row): Row
  delete(key: string): void
  /** Oldest first. */
  values(): Row[]
}

export interface Store {
  table<Row>(name: string): Table<Row>
  /** The row under this key, made on first use and kept from then on. */
  once<Row>(key: string, make: () => Row): Row
  /** 1, 2, 3 and so on, never repeating for a name. */
  next(name: string): number
  close(): void
}

type Entry = [table: string, key: string, row?: unknown]

/** Each change is appended to a journal before it returns, so that a kill loses nothing that a client was told. */
export function openStore(folder?: string): Store {
  const tables = new Map<string, Map<string, unknown>>()
  const rowsOf = (name: string): Map<string, unknown> =>
    tables.get(name) ?? tables.set(name, new Map()).get(name) ?? new Map()
  const apply = ([name, key, row]: Entry): void =>
    void (row === undefined ? rowsOf(name).delete(key) : rowsOf(name).set(key, row))
  let journal: number | undefined

  if (folder) {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    const file = path.join(folder, 'journal.jsonl')
    // The piece after the last newline is empty, or was torn by a kill.
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : []
    for (const line of lines) apply(JSON.parse(line))
    const compacted = [...tables].flatMap(([name, rows]) =>
      [...rows].map((row) => `${JSON.stringify([name, ...row])}\n`),
    )
    writeFileSync(`${file}.new`, compacted.join(''), { mode: 0o600 })
    renameSync(`${file}.new`, file)
    journal = openSync(file, 'a')
  }

  function record(entry: Entry): void {
    apply(entry)
    if (journal !== undefined) appendFileSync(journal, `${JSON.stringify(entry)}\n`)
  }

  function table<Row>(name: string): Table<Row> {
    const rows = rowsOf(name) as Map<string, Row>
    return {
      get: (key) => rows.get(key),
      has: (key) => rows.has(key),
      values: () => [...rows.values()],
      delete: (key) => record([name, key]),
      set(key, row) {
        record([name, key, row])
        return row
      },
    }
  }

  const counters = table<number>('counters')
  return {
    table,
    once: <Row>(key: string, make: () => Row) => table<Row>('once').get(key) ?? table<Row>('once').set(key, make()),
    next: (name) => counters.set(name, (counters.get(name) ?? 0) + 1),
    close() {
      if (journal !== undefined) closeSync(journal)
      journal = undefined
    },
  }
}
