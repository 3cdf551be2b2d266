import { randomBytes } from 'node:crypto'
import { type ClientBase, escapeIdentifier, type Pool } from 'pg'
import { storedSchemaVersion } from '../migrate'
import { listTables, readSequences } from './catalogue'
import { type Batch, FORMAT, FORMAT_VERSION, type Header, writeBackup } from './file'

const BATCH_ROWS = 250

/**
 * Most speak of processes and browsers of the moment: a restored session could be one that was since revoked.
 * The audit log's names are noted again as its entries are restored.
 */
export const TRANSIENT_TABLES = ['audit_names', 'request_budgets', 'sessions', 'worker_heartbeats']

const AS_TEXT = { getTypeParser: () => (text: string) => text }

interface Cursor {
  name: string
  table: string
  columns: string[]
}

/** On the embedded database's one session, the cursors of a backup that was killed stay open. */
async function closeAbandonedCursors(client: ClientBase): Promise<void> {
  const { rows } = await client.query(
    `select name from pg_cursors where name like 'backup %' and creation_time < now() - interval '1 hour'`,
  )
  for (const { name } of rows) await client.query(`close ${escapeIdentifier(name)}`)
}

/**
 * Held cursors copy their rows aside at the commit, all from one snapshot. The embedded database holds everyone
 * back only for that copy, and serves them between the batches in which it is then read.
 */
async function takeSnapshot(client: ClientBase): Promise<{ header: Header; cursors: Cursor[] }> {
  const run = randomBytes(4).toString('hex')
  await client.query('begin isolation level repeatable read read only')
  const schema = await storedSchemaVersion(client)
  if (schema === 0) throw new Error('This database holds no Nodeyard installation.')
  const cursors = (await listTables(client))
    .filter(({ name }) => !TRANSIENT_TABLES.includes(name))
    .map(({ name, columns }, index) => ({
      name: `"backup ${run} ${index}"`,
      table: name,
      columns: Object.keys(columns),
    }))
  for (const { name, table, columns } of cursors) {
    const query = `select ${columns.map(escapeIdentifier)} from public.${escapeIdentifier(table)}`
    await client.query(`declare ${name} no scroll cursor with hold for ${query}`)
  }
  const keyIds = (await client.query('select distinct key_id from secrets')).rows.map((row) => row.key_id)
  const sequences = await readSequences(client)
  await client.query('commit')
  const createdAt = new Date().toISOString()
  return { header: { format: FORMAT, version: FORMAT_VERSION, createdAt, schema, keyIds, sequences }, cursors }
}

async function* fetchBatches(client: ClientBase, cursors: Cursor[]): AsyncGenerator<Batch> {
  for (const { name, table, columns } of cursors) {
    for (;;) {
      const { rows } = await client.query({
        text: `fetch ${BATCH_ROWS} from ${name}`,
        rowMode: 'array',
        types: AS_TEXT,
      })
      if (rows.length === 0) break
      yield { table, columns, rows }
    }
  }
}

/** Writes a consistent backup while the database is in use, and answers how many rows it holds. */
export async function dumpDatabase(pool: Pool, file: string): Promise<number> {
  const client = await pool.connect()
  try {
    await closeAbandonedCursors(client)
    const { header, cursors } = await takeSnapshot(client)
    try {
      return await writeBackup(file, header, fetchBatches(client, cursors))
    } finally {
      // Where the connection is lost, so are the cursors.
      await client.query(cursors.map(({ name }) => `close ${name}`).join(';')).catch(() => {})
    }
  } finally {
    client.release(true)
  }
}
