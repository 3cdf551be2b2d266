import { drizzle, type NodePgDatabase } from 'drizzle-orm/node-postgres'
import pg from 'pg'
import { connectionConfig } from './connection'

export type Database = NodePgDatabase & { $client: pg.Pool }
export type Transaction = Parameters<Parameters<Database['transaction']>[0]>[0]

/** The embedded database is one session: inside a transaction, use only that transaction, and call no cloud. */
export type Queryable = Database | Transaction

const POOL_SIZE = 10
/** A new connection has to read the catalogue again. */
const IDLE_MS = 3 * 60_000

export function databaseUrl(): string {
  const url = process.env.DATABASE_URL
  if (!url) throw new Error('DATABASE_URL is not set. Start Nodeyard with "nodeyard serve".')
  return url
}

export function createPool(url: string, size = POOL_SIZE, Client = pg.Client): pg.Pool {
  const pool = new pg.Pool({ ...connectionConfig(url), Client, max: size, idleTimeoutMillis: IDLE_MS })
  // A lost connection fails the query that uses it. Unheard, the same error would also end the process.
  const ignore = (): void => {}
  return pool.on('error', ignore).on('connect', (client) => client.on('error', ignore))
}

// On globalThis, since the web build holds a copy of this module for pages and another for routes.
const shared = globalThis as { nodeyardPool?: pg.Pool }
let instance: Database | undefined

export function database(): Database {
  shared.nodeyardPool ??= createPool(databaseUrl())
  if (instance?.$client !== shared.nodeyardPool)
    instance = drizzle({ client: shared.nodeyardPool, casing: 'snake_case' })
  return instance
}

export async function closeDatabase(): Promise<void> {
  const pool = shared.nodeyardPool
  shared.nodeyardPool = undefined
  await pool?.end()
}
