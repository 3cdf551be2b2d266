import { randomBytes } from 'node:crypto'
import { database, databaseUrl } from '@/db/client'
import { migrateDatabase, requireCurrentSchema } from '@/db/migrate'
import { secrets } from '@/db/schema'
import { type OnStop, withCleanUp } from '../launcher/lifetime'
import { type Access, openDatabase } from './database'
import { keyFilePath, readKeyFile, writeKeyFile } from './key-file'

interface InstallationOptions {
  dataDir: string
  access: Access
}

async function keyFromFile(dataDir: string): Promise<string> {
  const file = keyFilePath(dataDir)
  const stored = readKeyFile(file)
  if (stored) return stored
  if ((await database().$count(secrets)) > 0) {
    throw new Error(
      `The key file ${file} is missing or empty, and the database holds credentials that only it opens. ` +
        'Put it back, or set NODEYARD_SECRET_KEY to the key. Nothing has been changed.',
    )
  }
  const key = randomBytes(32).toString('base64url')
  writeKeyFile(file, key)
  return key
}

/** Opens the database and finds the key, for this process and those that it forks. */
export async function openInstallation({ dataDir, access }: InstallationOptions, onStop: OnStop): Promise<void> {
  const { env } = process
  if (env.DATABASE_URL && !env.NODEYARD_SECRET_KEY) {
    throw new Error(
      'With DATABASE_URL, set NODEYARD_SECRET_KEY too, to the same value on every replica. ' +
        'For a new installation, make one with: openssl rand -base64 32',
    )
  }
  await openDatabase(dataDir, access, onStop)
  // A server of an older release may be running on a shared database, so only its owner migrates.
  await (access === 'own' ? migrateDatabase(databaseUrl()) : requireCurrentSchema(database().$client))
  env.NODEYARD_SECRET_KEY ||= await keyFromFile(dataDir)
}

/** For a command that runs on the server's machine, whether or not the server does: `database()` works in `work`. */
export const withInstallation = <Result>(dataDir: string, work: () => Promise<Result>): Promise<Result> =>
  withCleanUp(async (onStop) => {
    await openInstallation({ dataDir, access: 'share' }, onStop)
    return work()
  })
