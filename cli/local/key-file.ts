import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { syncPath } from '@/db/embedded/sync-path'

export const keyFilePath = (dataDir: string): string => path.resolve(dataDir, 'secret.key')

export const newKey = (): string => randomBytes(32).toString('base64url')

export const readKeyFile = (file: string): string | undefined =>
  (existsSync(file) && readFileSync(file, 'utf8').trim()) || undefined

/** On disk and whole before anything is sealed with it. */
export function writeKeyFile(file: string, key: string): void {
  writeFileSync(`${file}.new`, `${key}\n`, { mode: 0o600, flush: true })
  renameSync(`${file}.new`, file)
  syncPath(path.dirname(file))
}
