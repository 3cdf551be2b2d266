import { sql } from 'drizzle-orm'
import { closeDatabase, database } from '@/db/client'
import { closeConnections } from '@/lib/engine/connections'
import { DEFAULT_TIMING, type Timing } from '@/lib/engine/timing'
import type { Worker } from '@/lib/engine/worker'
import { createAccount } from '@/lib/services/accounts/create'
import { refreshAccount } from '@/lib/services/accounts/refresh'
import { closeFeed } from '@/lib/services/changes/feed'
import { refusalOf } from '@/lib/services/errors'
import { waitForOperation } from '@/lib/services/operations/wait'
import { applyPlan } from '@/lib/services/plans/apply'
import type { PlanView } from '@/lib/services/plans/views'
import { startWorker } from '@/lib/services/worker'
import { log } from '@/lib/store/log'
import { DATABASE_KINDS, type DatabaseKind, startDatabase } from './database'
import { addPerson } from './people'

export const QUICK_TIMING: Timing = {
  ...DEFAULT_TIMING,
  firstPollMs: 40,
  firstBackoffMs: 25,
  maxBackoffMs: 200,
  resendGraceMs: 150,
  askGraceMs: 600,
  resultGraceMs: 3000,
}

const MAX_OPERATION_MS = 110_000

/** The services and a worker in this process, on a fresh database. A test file runs one at a time. */
export async function startStack(kind: DatabaseKind = DATABASE_KINDS.at(-1) ?? 'embedded', timing = QUICK_TIMING) {
  const server = await startDatabase(kind)
  process.env.DATABASE_URL = server.url
  process.env.NODEYARD_SECRET_KEY = 'a key that seals the secrets of tests'
  log.level = process.env.NODEYARD_LOG_LEVEL ?? 'error'
  let worker: Worker | undefined = await startWorker(timing)

  const admin = await addPerson('admin@example.com', 'admin')

  async function stopWorker() {
    await worker?.stop()
    worker = undefined
  }

  /** The operation once it has ended, or needs a person. */
  const settled = (id: string) => waitForOperation(admin, id, AbortSignal.timeout(MAX_OPERATION_MS))
  /** Applies with every confirmation, without waiting. */
  const begin = (plan: PlanView, caller = admin) => applyPlan(caller, plan.id, { confirm: plan.confirmations })
  const run = async (plan: PlanView) => settled((await begin(plan)).id)

  return {
    admin,
    server,
    addPerson,
    settled,
    begin,
    run,
    stopWorker,
    async startWorker() {
      worker ??= await startWorker(timing)
    },
    /** Applies, waits, and throws unless it succeeded. */
    async succeed(plan: PlanView) {
      const operation = await run(plan)
      if (operation.state !== 'succeeded') throw new Error(`${plan.title}: ${JSON.stringify(operation, null, 1)}`)
      return operation
    },
    /** Connects an account, such as an emulator's `account`, and reads it. */
    async connect({ name, provider, settings }: { name: string; provider: string; settings: object }) {
      const { id } = await createAccount(admin, { name, provider, settings: settings as never })
      return refreshAccount(admin, id)
    },
    /** Every row of every table, as text. */
    async dump() {
      const tables = await database().execute(sql`
        select format('%I.%I', schemaname, tablename) as name from pg_tables where schemaname in ('public', 'graphile_worker')`)
      const rows = []
      for (const { name } of tables.rows) rows.push((await database().execute(sql.raw(`select * from ${name}`))).rows)
      return JSON.stringify(rows)
    },
    async stop() {
      await stopWorker()
      await Promise.all([closeFeed(), closeConnections()])
      await closeDatabase()
      await server.stop()
    },
  }
}

export type Stack = Awaited<ReturnType<typeof startStack>>

/** What a call is refused with. Throws if it goes through. */
export async function refused(call: Promise<unknown>) {
  const outcome = await call.then(
    (result) => ({ result }),
    (error: unknown) => ({ refusal: refusalOf(error) }),
  )
  if ('result' in outcome) throw new Error(`Expected a refusal, but got ${JSON.stringify(outcome.result)}`)
  return outcome.refusal
}
