import path from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { dumpDatabase } from '@/db/backup/dump'
import { database } from '@/db/client'
import { count } from '@/lib/core/words'
import { withCleanUp } from '../launcher/lifetime'
import { openDatabase } from './database'
import { keyFilePath, readKeyFile } from './key-file'

/** Needs no key, and no migration: a new release can back up an old one's database before it upgrades it. */
export const backUp = (file: string, { dataDir }: { dataDir: string }): Promise<void> =>
  withCleanUp(async (onStop) => {
    // It runs beside the server and keeps nothing for long, so its heap need not grow.
    setFlagsFromString('--semi-space-growth-factor=1')
    setFlagsFromString('--heap-growing-percent=20')
    const keyFile = keyFilePath(dataDir)
    const usesKeyFile = !process.env.DATABASE_URL && !process.env.NODEYARD_SECRET_KEY && readKeyFile(keyFile)
    await openDatabase(path.resolve(dataDir), 'share', onStop)
    const rows = await dumpDatabase(database().$client, file)
    console.log(`Wrote ${count(rows, 'row')} to ${file}.`)
    console.log(`Restoring it needs ${usesKeyFile ? keyFile : 'NODEYARD_SECRET_KEY'}, which it does not hold.`)
  })
