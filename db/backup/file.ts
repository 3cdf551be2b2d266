// A backup is gzipped JSON Lines: a header, batches of rows in PostgreSQL's text forms, and a closing line.
import { createReadStream, createWriteStream, existsSync } from 'node:fs'
import { rename, rm, stat } from 'node:fs/promises'
import path from 'node:path'
import { pipeline } from 'node:stream/promises'
import { createGunzip, createGzip } from 'node:zlib'
import * as z from 'zod'
import { syncPath } from '../embedded/sync-path'

export const FORMAT = 'nodeyard-backup'
export const FORMAT_VERSION = 1

const header = z.object({
  format: z.literal(FORMAT),
  version: z.number(),
  createdAt: z.string(),
  /** The version of the database's schema. */
  schema: z.number(),
  /** Of the keys that its secrets are sealed with. */
  keyIds: z.array(z.string()),
  sequences: z.record(z.string(), z.string()),
})
const batch = z.object({ table: z.string(), columns: z.array(z.string()), rows: z.custom<Row[]>(Array.isArray) })
const closing = z.object({ totalRows: z.number() })

type Row = (string | null)[]
export type Header = z.infer<typeof header>
export type Batch = z.infer<typeof batch>

async function* readLines(file: string): AsyncGenerator<unknown> {
  const source = createReadStream(file)
  const input = source.pipe(createGunzip())
  source.on('error', (error) => input.destroy(error))
  try {
    let rest = ''
    for await (const text of input.setEncoding('utf8')) {
      const [first, ...others] = (text as string).split('\n')
      const lines = [rest + first, ...others]
      rest = lines.pop() ?? ''
      for (const line of lines) yield JSON.parse(line)
    }
  } finally {
    source.destroy()
  }
}

async function readFirstLine(file: string): Promise<{ format?: unknown; version?: unknown } | undefined> {
  for await (const line of readLines(file)) return Object(line)
}

/** Throws at the end when any of the file is missing or altered: gzip has a checksum, and the closing line a count. */
export async function* readBatches(file: string): AsyncGenerator<Batch> {
  let rows = 0
  let expected: number | undefined
  let isFirst = true
  for await (const line of readLines(file)) {
    if (isFirst) isFirst = false
    else if ('totalRows' in Object(line)) expected = closing.parse(line).totalRows
    else {
      const parsed = batch.parse(line)
      rows += parsed.rows.length
      yield parsed
    }
  }
  if (rows !== expected) throw new Error('The backup stops short.')
}

/** Reads the whole file, so that nothing is restored from one that turns out to be damaged. */
export async function verifyBackup(file: string): Promise<Header> {
  if (!existsSync(file)) throw new Error(`There is no file ${file}.`)
  const refuse = (error?: NodeJS.ErrnoException): never => {
    throw error?.syscall ? error : new Error(`${file} is damaged, or is not a Nodeyard backup. Nothing was restored.`)
  }
  const first = await readFirstLine(file).catch(refuse)
  if (first?.format === FORMAT && Number(first.version) > FORMAT_VERSION) throw newerRelease(file)
  try {
    for await (const _ of readBatches(file));
    return header.parse(first)
  } catch (error) {
    return refuse(error as Error)
  }
}

export const newerRelease = (file: string): Error =>
  new Error(`${file} was made by a newer release of Nodeyard. Restore it with that release.`)

/** The file appears only once it is whole and on disk, so a failure leaves an earlier backup of that name intact. */
export async function writeBackup(file: string, first: Header, batches: AsyncIterable<Batch>): Promise<number> {
  if (!existsSync(path.dirname(file))) throw new Error(`There is no folder ${path.dirname(file)}.`)
  if (existsSync(file) && !(await isReplaceable(file))) {
    throw new Error(`${file} exists and is not a Nodeyard backup, so it was left alone. Choose another name.`)
  }
  let totalRows = 0
  async function* lines(): AsyncGenerator<string> {
    yield `${JSON.stringify(first)}\n`
    for await (const item of batches) {
      totalRows += item.rows.length
      yield `${JSON.stringify(item)}\n`
    }
    yield `${JSON.stringify({ totalRows })}\n`
  }

  const draft = `${file}.${process.pid}.partial`
  try {
    await pipeline(lines, createGzip(), createWriteStream(draft, { mode: 0o600, flush: true }))
    await rename(draft, file)
  } catch (error) {
    await rm(draft, { force: true })
    // A failed write does not say which file it was.
    throw Object.assign(error as Error, { path: file })
  }
  syncPath(path.dirname(file))
  return totalRows
}

async function isReplaceable(file: string): Promise<boolean> {
  const entry = await stat(file)
  const first = await readFirstLine(file).catch(() => undefined)
  return entry.isFile() && (entry.size === 0 || first?.format === FORMAT)
}
