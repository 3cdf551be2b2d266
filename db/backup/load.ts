import { type ClientBase, escapeIdentifier, type Pool } from 'pg'
import { type Failure, RESTORED } from '@/lib/core/operation'
import { migrateDatabase, releaseSchemaVersion, storedSchemaVersion } from '../migrate'
import { listForeignKeys, listIndexes, listTables, type TableShape } from './catalogue'
import { TRANSIENT_TABLES } from './dump'
import { type Batch, type Header, newerRelease, readBatches } from './file'

/** A server that was started once and never set up holds only these, and still counts as empty. */
const DISPOSABLE_TABLES = [...TRANSIENT_TABLES, 'links']

const HELD: Failure = {
  type: 'undecided',
  code: RESTORED,
  message:
    'This operation had not finished when the backup was made, and may have gone on since. ' +
    'Retry looks at the cloud before each step, and sends only what has not happened.',
}

const nameOf = (table: string): string => `public.${escapeIdentifier(table)}`

async function refuseOccupied(client: ClientBase): Promise<void> {
  for (const { name } of await listTables(client)) {
    if (DISPOSABLE_TABLES.includes(name) || !(await client.query(`select from ${nameOf(name)} limit 1`)).rowCount)
      continue
    throw new Error(
      `The database is not empty (its table "${name}" has rows), so nothing was restored. ` +
        'Restore into a new --data-dir, or a new PostgreSQL database.',
    )
  }
}

async function insertBatch(client: ClientBase, tables: TableShape[], { table, columns, rows }: Batch): Promise<void> {
  const types = new Map(Object.entries(tables.find(({ name }) => name === table)?.columns ?? {}))
  const values = columns.map((column, index) => {
    if (!types.has(column)) throw new Error(`The backup holds ${table}.${column}, which is not part of Nodeyard.`)
    return `(item ->> ${index})::${types.get(column)}`
  })
  await client.query(
    `insert into ${nameOf(table)} (${columns.map(escapeIdentifier)}) overriding system value
     select ${values} from jsonb_array_elements($1) as item`,
    [JSON.stringify(rows)],
  )
}

/** This runs on the schema of the backup, before any migration, so it uses only columns that every release has. */
async function holdOperations(client: ClientBase): Promise<number> {
  const held = await client.query(`update operations set state = 'blocked', failure = $1 where finished_at is null`, [
    JSON.stringify(HELD),
  ])
  return held.rowCount ?? 0
}

/** The server that made the backup may have gone on with them, and a restore starts nothing by itself. */
async function pauseRollouts(client: ClientBase, tables: TableShape[]): Promise<void> {
  if (!tables.some(({ name }) => name === 'rollouts')) return
  await client.query(
    `update rollouts set state = 'paused', stopped_at = now(), reason = 'It was restored from a backup.' where state = 'running'`,
  )
}

async function pauseSchedules(client: ClientBase, tables: TableShape[]): Promise<void> {
  if (!tables.some(({ name }) => name === 'schedules')) return
  await client.query(
    `update schedules set state = 'paused', stopped_at = now(), reason = 'It was restored from a backup.' where state = 'active'`,
  )
}

async function loadRows(client: ClientBase, file: string, header: Header): Promise<number> {
  await client.query('begin')
  const tables = await listTables(client)
  await client.query(`lock table ${tables.map(({ name }) => nameOf(name))}`)
  await refuseOccupied(client)
  // Checked once at the end, so that the order of tables and rows does not matter.
  const foreignKeys = await listForeignKeys(client)
  // An index is built from all its rows several times quicker than it is kept up for each.
  const deferred = [...(await listIndexes(client, DISPOSABLE_TABLES)), ...foreignKeys]
  for (const { drop } of deferred.toReversed()) await client.query(drop)
  for (const { name } of tables) if (DISPOSABLE_TABLES.includes(name)) await client.query(`delete from ${nameOf(name)}`)
  for await (const batch of readBatches(file)) await insertBatch(client, tables, batch)
  for (const { add } of deferred) await client.query(add)
  for (const [name, value] of Object.entries(header.sequences)) {
    await client.query('select setval($1, $2)', [nameOf(name), value])
  }
  const held = await holdOperations(client)
  await pauseRollouts(client, tables)
  await pauseSchedules(client, tables)
  // Each works once, and may have been used since the backup.
  await client.query('update links set expires_at = least(expires_at, now())')
  await client.query('commit')
  return held
}

/**
 * Builds the schema that the backup was made with, fills it in one transaction, and migrates on from there.
 * Answers how many operations now wait for a person.
 */
export async function loadBackup(pool: Pool, url: string, file: string, header: Header): Promise<number> {
  if (header.schema > releaseSchemaVersion()) throw newerRelease(file)
  const client = await pool.connect()
  try {
    await refuseOccupied(client)
    if ((await storedSchemaVersion(client)) > header.schema) {
      throw new Error('The database already has the tables of a later release than the backup. Restore into a new one.')
    }
    await migrateDatabase(url, { upTo: header.schema })
    if ((await storedSchemaVersion(client)) !== header.schema) {
      throw new Error(`${file} was made by a build whose database schema this release does not descend from.`)
    }
    const held = await loadRows(client, file, header)
    await migrateDatabase(url)
    await client.query('analyze')
    return held
  } finally {
    // Closing the connection rolls back what is unfinished.
    client.release(true)
  }
}
