import { readFileSync } from 'node:fs'
import { deriveKey, type SealingKey } from './cipher'

/** A key file holds one key a line, newest first. Retired ones stay, as older backups need them. */
export function keysIn(text: string): SealingKey[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .map(deriveKey)
}

/** Every key that may open a secret. The file is read each time, so that a running server follows `rotate-key`. */
export function keyRing(): SealingKey[] {
  const { NODEYARD_KEY_FILE: file, NODEYARD_SECRET_KEY: key = '', NODEYARD_OLD_SECRET_KEY: old = '' } = process.env
  return keysIn(`${file ? readFileSync(file, 'utf8') : key}\n${old}`)
}

export function currentKey(): SealingKey {
  const [key] = keyRing()
  if (!key) throw new Error('NODEYARD_SECRET_KEY is not set.')
  return key
}
