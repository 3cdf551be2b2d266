import { Agent, request } from 'node:http'
import pg from 'pg'
import { embeddedAddress } from '@/db/embedded/address'
import { type DatabaseKind, startDatabase } from '@/test/database'
import { ADMIN, type ServerOptions, startServer } from '@/test/server'

/** What a scenario is given. */
export interface Bench {
  rounds: number
  database: DatabaseKind
  /** The larger of the two fleets. */
  nodes: number
  /** Runs when the scenario ends, last first. */
  defer(cleanUp: () => unknown): void
}

export async function withCleanUp<Result>(bench: Omit<Bench, 'defer'>, work: (bench: Bench) => Promise<Result>) {
  const cleanUps: (() => unknown)[] = []
  try {
    return await work({ ...bench, defer: (cleanUp) => void cleanUps.unshift(cleanUp) })
  } finally {
    for (const cleanUp of cleanUps) await cleanUp()
  }
}

/** The built product on a fresh database. */
export async function startProduct({ database, defer }: Bench, options: ServerOptions = {}) {
  const postgres = database === 'postgres' ? await startDatabase('postgres', { fsync: true }) : undefined
  if (postgres) defer(postgres.stop)
  const env = postgres
    ? { DATABASE_URL: postgres.url, NODEYARD_SECRET_KEY: Buffer.alloc(32, 1).toString('base64') }
    : {}
  const server = await startServer({ ...options, env: { ...env, ...options.env } })
  defer(server.stop)
  const pool = new pg.Pool({ connectionString: postgres?.url ?? embeddedAddress(server.dataDir).url, max: 1 })
  defer(() => pool.end())
  // The server may stop first.
  pool.on('error', () => {})
  const agent = new Agent({ keepAlive: true })
  defer(() => agent.destroy())

  return {
    ...server,
    env,
    sql: async (text: string) => (await pool.query(text)).rows,
    async api(method: string, route: string, body?: unknown) {
      const reply = await server.api(method, route, body)
      if (reply.status >= 300) throw new Error(`${method} ${route}: ${JSON.stringify(reply.body)}`)
      return reply.body
    },
    /** Reads a reply to its end and keeps none of it, since the load shares the cores with the server. */
    drain: (path: string, headers: Record<string, string> = { authorization: `Bearer ${ADMIN.token}` }) =>
      new Promise<number>((resolve, reject) => {
        let bytes = 0
        request(server.url + path, { agent, headers }, (reply) => {
          if (reply.statusCode !== 200) reject(new Error(`${path} answered ${reply.statusCode}.`))
          reply.on('data', (chunk) => (bytes += chunk.length))
          reply.on('end', () => resolve(bytes)).on('error', reject)
        })
          .on('error', reject)
          .end()
      }),
  }
}

export type Product = Awaited<ReturnType<typeof startProduct>>
