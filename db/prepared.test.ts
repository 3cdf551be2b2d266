import { eq, sql } from 'drizzle-orm'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { DATABASE_KINDS, startDatabase, type TestDatabase } from '@/test/database'
import { closeDatabase, database } from './client'
import { prepared } from './prepared'
import { users } from './schema'

const emailOf = prepared(['id'], (db, { id }) => db.select({ email: users.email }).from(users).where(eq(users.id, id)))
const echo = prepared(['text'], (db, { text }) => db.select({ text: sql`text` }).from(sql`upper(${text}) text`))

describe.each(DATABASE_KINDS)('a prepared query on %s', (kind) => {
  let server: TestDatabase
  beforeAll(async () => {
    server = await startDatabase(kind)
    process.env.DATABASE_URL = server.url
  })
  afterAll(() => closeDatabase().then(server.stop))

  test('runs in the transaction that it is given, also after its first use has failed', async () => {
    await expect(emailOf(database(), { id: 'no uuid' })).rejects.toMatchObject({ cause: { code: '22P02' } })
    const id = crypto.randomUUID()
    await database().transaction(async (tx) => {
      await tx.insert(users).values({ id, email: 'new@example.com' })
      expect(await emailOf(tx, { id })).toEqual([{ email: 'new@example.com' }])
    })
  })

  test('serves many connections, also after one could not prepare it', async () => {
    const inFailedTransaction = database().transaction(async (tx) => {
      await tx.execute(sql`select 1 / 0`).catch(() => {})
      await echo(tx, { text: '' })
    })
    await expect(inFailedTransaction).rejects.toMatchObject({ cause: { code: '25P02' } })
    const texts = Array.from({ length: 30 }, (_, index) => `call ${index}`)
    const replies = await Promise.all(texts.map((text) => echo(database(), { text })))
    expect(replies).toEqual(texts.map((text) => [{ text: text.toUpperCase() }]))
  })
})
