import path from 'node:path'
import { readMigrationFiles } from 'drizzle-orm/migrator'
import { drizzle } from 'drizzle-orm/node-postgres'
import { PgDialect, type PgSession } from 'drizzle-orm/pg-core'
import { Logger, runMigrations } from 'graphile-worker'
import { type ClientBase, Pool } from 'pg'

/** The build copies the folder to the same place beside the bundle. */
export const MIGRATIONS_FOLDER = path.join(import.meta.dirname, 'migrations')

const CONFIG = { migrationsFolder: MIGRATIONS_FOLDER }
const MIGRATION_LOCK = 7001
const CONNECT_TIMEOUT_MS = 15_000
const OLDEST_POSTGRES = 15

/** A schema's version is the time stamp of its last migration. */
export const releaseSchemaVersion = (): number => readMigrationFiles(CONFIG).at(-1)?.folderMillis ?? 0

/** 0 for a database that was never migrated. */
export async function storedSchemaVersion(client: ClientBase | Pool): Promise<number> {
  const table = await client.query(`select to_regclass('drizzle.__drizzle_migrations') as name`)
  if (!table.rows[0].name) return 0
  const latest = await client.query('select max(created_at) as version from drizzle.__drizzle_migrations')
  return Number(latest.rows[0].version)
}

export async function requireCurrentSchema(pool: Pool): Promise<void> {
  const stored = await storedSchemaVersion(pool)
  if (stored === releaseSchemaVersion()) return
  throw new Error(
    stored > releaseSchemaVersion()
      ? 'This database was written by a newer release of Nodeyard. Run the command with that release.'
      : 'This database has not been brought up to this release yet. Run "nodeyard serve" first.',
  )
}

async function refuseUnfitDatabase(client: ClientBase): Promise<void> {
  const { rows } = await client.query(`select current_setting('server_version_num')::int / 10000 as major`)
  if (rows[0].major < OLDEST_POSTGRES) {
    throw new Error(`Nodeyard needs PostgreSQL ${OLDEST_POSTGRES} or later, and this server runs ${rows[0].major}.`)
  }
  if ((await storedSchemaVersion(client)) > releaseSchemaVersion()) {
    throw new Error(
      'This database was written by a newer release of Nodeyard, and has not been touched. ' +
        'Run that release, or restore a backup that this one made.',
    )
  }
}

/** Brings the database up to this release, or to an earlier schema version. Replicas that start together take turns. */
export async function migrateDatabase(url: string, { upTo = Number.POSITIVE_INFINITY } = {}): Promise<void> {
  const pool = new Pool({ connectionString: url, max: 2, connectionTimeoutMillis: CONNECT_TIMEOUT_MS })
  // A lost connection also fails the query that is running, which is where it gets reported.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}))
  try {
    const client = await pool.connect()
    try {
      // Held until the connection closes, so a replica that dies in mid-migration blocks nobody.
      await client.query('select pg_advisory_lock($1)', [MIGRATION_LOCK])
      await refuseUnfitDatabase(client)
      await runMigrations({ pgPool: pool, noPreparedStatements: true, logger: new Logger(() => () => {}) })
      const migrations = readMigrationFiles(CONFIG).filter(({ folderMillis }) => folderMillis <= upTo)
      await new PgDialect().migrate(migrations, drizzle(client)._.session as PgSession, CONFIG)
    } finally {
      client.release(true)
    }
  } finally {
    await pool.end()
  }
}
