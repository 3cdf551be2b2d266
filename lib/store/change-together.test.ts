import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest'
import { closeDatabase, database } from '@/db/client'
import { DATABASE_KINDS, startDatabase, type TestDatabase } from '@/test/database'
import { changeTogether } from './change-together'

let server: TestDatabase
beforeAll(async () => {
  server = await startDatabase(DATABASE_KINDS.at(-1), { migrated: false })
  process.env.DATABASE_URL = server.url
})
beforeEach(async () => {
  await database().execute(
    sql`drop table if exists notes; create table notes (text text check (text <> 'bad'), tx bigint)`,
  )
})
afterAll(() => closeDatabase().then(server.stop))

const note = changeTogether({
  subjectOf: (text: string) => text,
  rowsOf: (text) => text.length,
  async write(tx, texts) {
    for (const text of texts) await tx.execute(sql`insert into notes values (${text}, txid_current())`)
    return texts.map((text) => text.toUpperCase())
  },
})

async function transactions() {
  const { rows } = await database().execute(
    sql`select string_agg(left(text, 3), ' ' order by text) as texts from notes group by tx order by 1`,
  )
  return rows.map(({ texts }) => texts)
}

it("stores an account's crowd in one transaction, and gives each its own answer", async () => {
  const answers = await Promise.all([note('one', 'a'), note('other', 'b'), note('one', 'c')])
  expect([answers, await transactions()]).toEqual([
    ['A', 'B', 'C'],
    ['a c', 'b'],
  ])
})

it('keeps apart two changes of one subject, and a large one from the rest', async () => {
  await Promise.all(['a', 'b', 'a', 'x'.repeat(500), 'c'].map((text) => note('one', text)))
  expect(await transactions()).toEqual(['a', 'a b', 'c', 'xxx'])
})

it('fails only the change that is at fault, and stores each other once', async () => {
  const outcomes = await Promise.allSettled(['a', 'bad', 'c'].map((text) => note('one', text)))
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled'])
  expect(await transactions()).toEqual(['a', 'c'])
})
