import { statfsSync } from 'node:fs'
import { startEmbeddedDatabase } from '@/db/embedded/server'
import { explainFailure } from '../explain-failure'
import { runAsChild } from './child'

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

runAsChild(() => startEmbeddedDatabase(dataDir), { alwaysStops: true, explain })
