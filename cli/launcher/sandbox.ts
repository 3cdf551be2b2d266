import { existsSync } from 'node:fs'
import path from 'node:path'
import { eq } from 'drizzle-orm'
import { database } from '@/db/client'
import { accounts } from '@/db/schema'
import { log } from '@/lib/store/log'
import { explainFailure } from '../explain-failure'
import { type Supervised, supervise } from './supervise'

export interface ManagedSandbox {
  /** Starts the emulators unless they run, and connects their accounts. */
  start(): Promise<void>
  /** Brings back the sandbox of an earlier run, if an account still uses it. Removed accounts stay removed. */
  resume(): Promise<void>
  stop(): Promise<void>
}

export async function connectSandbox(url: string, { names = [] as string[], isNew = false } = {}): Promise<void> {
  const task = supervise('connect-sandbox', { args: [url, ...names, ...(isNew ? ['--new'] : [])] })
  await task.ready.finally(task.stop)
}

async function connectedNames(): Promise<string[]> {
  const rows = await database().select({ name: accounts.name }).from(accounts).where(eq(accounts.sandbox, true))
  return rows.map(({ name }) => name)
}

export function manageSandbox(dataDir: string): ManagedSandbox {
  const stateDir = path.join(dataDir, 'sandbox')
  let emulators: Supervised | undefined
  let restartedAt: string | undefined

  async function run(): Promise<string> {
    emulators ??= supervise('sandbox', {
      args: [stateDir],
      onRestart(url) {
        restartedAt = url
        void resume()
      },
    })
    try {
      return restartedAt ?? (await emulators.ready) ?? ''
    } catch (error) {
      emulators = undefined
      throw error
    }
  }

  async function resume(): Promise<void> {
    try {
      const names = existsSync(stateDir) ? await connectedNames() : []
      // A port may have moved, so the accounts are connected again.
      if (names.length > 0) await connectSandbox(await run(), { names })
    } catch (error) {
      // The real accounts must not wait on a toy.
      log.error(`The sandbox could not be brought back. ${explainFailure(error)}`)
    }
  }

  let starting: Promise<void> | undefined
  return {
    resume,
    start() {
      const isNew = !existsSync(stateDir)
      starting ??= run()
        .then((url) => connectSandbox(url, { isNew }))
        .finally(() => {
          starting = undefined
        })
      return starting
    },
    stop: async () => emulators?.stop(),
  }
}
