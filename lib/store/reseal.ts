import { and, eq, inArray, ne } from 'drizzle-orm'
import { database } from '@/db/client'
import { secrets } from '@/db/schema'
import { decrypt, encrypt } from './cipher'
import { currentKey, keyRing } from './keys'

const BATCH = 100

/** Seals every secret anew under the current key. Stopping half-way loses nothing, as each row names its key. */
export async function resealSecrets(): Promise<{ resealed: number; unreadable: number }> {
  const key = currentKey()
  const older = new Map(
    keyRing()
      .filter(({ id }) => id !== key.id)
      .map((known) => [known.id, known]),
  )
  let resealed = 0
  for (;;) {
    const rows = await database()
      .select()
      .from(secrets)
      .where(inArray(secrets.keyId, [...older.keys()]))
      .limit(BATCH)
    if (rows.length === 0) return { resealed, unreadable: await database().$count(secrets, ne(secrets.keyId, key.id)) }
    await database().transaction(async (tx) => {
      for (const { id, keyId, sealed } of rows) {
        const text = decrypt(older.get(keyId) ?? key, id, sealed)
        await tx
          .update(secrets)
          .set({ keyId: key.id, sealed: encrypt(key, id, text) })
          .where(and(eq(secrets.id, id), eq(secrets.keyId, keyId)))
      }
    })
    resealed += rows.length
  }
}
