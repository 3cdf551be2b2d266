import path from 'node:path'
import { verifyBackup } from '@/db/backup/file'
import { loadBackup } from '@/db/backup/load'
import { database, databaseUrl } from '@/db/client'
import { count } from '@/lib/core/words'
import { SERVER, writeAudit } from '@/lib/store/audit'
import { keysIn } from '@/lib/store/keys'
import { withCleanUp } from '../launcher/lifetime'
import { lockServer, openDatabase } from './database'
import { keyFilePath, readKeyFile, writeKeyFile } from './key-file'

interface RestoreOptions {
  dataDir: string
  keyFile?: string
}

function findKey({ dataDir, keyFile }: RestoreOptions): string | undefined {
  if (!keyFile) return process.env.NODEYARD_SECRET_KEY?.trim() || readKeyFile(keyFilePath(dataDir))
  const key = readKeyFile(keyFile)
  if (!key) throw new Error(`The key file ${keyFile} is missing or empty.`)
  return key
}

function refuseWrongKey(keyIds: string[], key: string | undefined): void {
  if (keyIds.length === 0 || (key && keysIn(key).some(({ id }) => keyIds.includes(id)))) return
  throw new Error(
    `The backup's credentials are sealed with ${key ? 'another key' : 'a key'}, so nothing was restored. ` +
      "Give the old server's secret.key with --key-file, or set NODEYARD_SECRET_KEY to its key.",
  )
}

export const restore = (file: string, options: RestoreOptions): Promise<void> =>
  withCleanUp(async (onStop) => {
    const dataDir = path.resolve(options.dataDir)
    const embedded = !process.env.DATABASE_URL
    const header = await verifyBackup(file)
    const key = findKey(options)
    refuseWrongKey(header.keyIds, key)

    await lockServer(dataDir, onStop)
    await openDatabase(dataDir, 'own', onStop)
    const held = await loadBackup(database().$client, databaseUrl(), file, header)
    if (embedded && key && options.keyFile) writeKeyFile(keyFilePath(dataDir), key)
    await writeAudit(database(), SERVER, { action: 'backup.restore', detail: { madeAt: header.createdAt } })

    console.log(`Restored the backup of ${header.createdAt}.`)
    if (held > 0) console.log(`${count(held, 'unfinished operation')} will wait for someone to retry or cancel.`)
  })
