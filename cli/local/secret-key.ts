import { database } from '@/db/client'
import { secrets } from '@/db/schema'
import { keysIn } from '@/lib/store/keys'
import { keyFilePath, newKey, readKeyFile, writeKeyFile } from './key-file'

const SHORTEST_KEY = 16
const MAKE_ONE = 'Make one with: openssl rand -base64 32'
const WAY_OUT = 'Nothing has been changed. If the key is lost for good, use "serve --lost-key" and type them in again.'

/** NODEYARD_SECRET_KEY, checked as far as it can be without the database. */
export function configuredKey(): string | undefined {
  const key = process.env.NODEYARD_SECRET_KEY?.trim() || undefined
  if (!key && process.env.DATABASE_URL) {
    throw new Error(`With DATABASE_URL, set NODEYARD_SECRET_KEY too, to the same value on every replica. ${MAKE_ONE}`)
  }
  if (key && key.length < SHORTEST_KEY) {
    throw new Error(`NODEYARD_SECRET_KEY must have at least ${SHORTEST_KEY} characters. ${MAKE_ONE}`)
  }
  return key
}

/** The key that opens the database's secrets. A new one is made only while there are none, or with `lostKey`. */
export async function settleKey(configured: string | undefined, dataDir: string, lostKey = false): Promise<string> {
  const file = keyFilePath(dataDir)
  const key = configured ?? readKeyFile(file)
  const used = lostKey ? [] : await database().selectDistinct({ id: secrets.keyId }).from(secrets)
  if (used.length > 0 && !key) {
    throw new Error(
      `The key file ${file} is missing or empty, and only its key opens the stored credentials. ` +
        `Put it back, or set NODEYARD_SECRET_KEY. ${WAY_OUT}`,
    )
  }
  if (
    used.length > 0 &&
    key &&
    !keysIn(`${key}\n${process.env.NODEYARD_OLD_SECRET_KEY ?? ''}`).some((known) =>
      used.some(({ id }) => id === known.id),
    )
  ) {
    const source = configured ? 'NODEYARD_SECRET_KEY' : `The key in ${file}`
    throw new Error(`${source} is not the key that sealed the stored credentials. ${WAY_OUT}`)
  }
  if (key) return key
  const made = newKey()
  writeKeyFile(file, made)
  return made
}
