import { statfsSync } from 'node:fs'
import { setFlagsFromString } from 'node:v8'
import { startEmbeddedDatabase } from '@/db/embedded/server'
import { startUpkeep } from '@/db/embedded/upkeep'
import { log } from '@/lib/store/log'
import { explainFailure } from '../explain-failure'
import { runAsChild, type Service } from './child'

/** Two segments of the write-ahead log. With less, the database stops rather than lose a commit. */
const NEEDED_BYTES = 32 * 2 ** 20

const [dataDir = ''] = process.argv.slice(2)

// PGlite reports a fatal error as a bare exit status, so the disk is asked directly.
function explain(error: unknown): string {
  const { bavail, bsize } = statfsSync(dataDir)
  return bavail * bsize < NEEDED_BYTES
    ? `The disk that holds ${dataDir} is full. Free some space: everything saved so far is intact.`
    : explainFailure(error)
}

async function start(): Promise<Service> {
  const database = await startEmbeddedDatabase(dataDir)
  const stopUpkeep = startUpkeep(database.url, (error) =>
    log.warn(`The database could not be tidied: ${explain(error)}`),
  )
  return { stop: () => stopUpkeep().then(database.stop) }
}

// Its work is in WebAssembly, so it has no use for the 32 MB that V8 would give to short-lived objects.
setFlagsFromString('--semi-space-growth-factor=1')
runAsChild(start, { alwaysStops: true, explain })
