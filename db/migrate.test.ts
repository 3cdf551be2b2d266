import pg from 'pg'
import { describe, expect, onTestFinished, test } from 'vitest'
import { DATABASE_KINDS, startDatabase } from '@/test/database'
import { has } from '@/test/needs'
import { migrateDatabase, releaseSchemaVersion, storedSchemaVersion } from './migrate'

async function open(...options: Parameters<typeof startDatabase>) {
  const database = await startDatabase(...options)
  const client = new pg.Client(database.url)
  await client.connect()
  onTestFinished(async () => {
    await client.end()
    await database.stop()
  })
  return { url: database.url, client }
}

test.skipIf(!has('postgres'))('replicas that start together migrate once', async () => {
  const { url, client } = await open('postgres', { migrated: false })
  await Promise.all(Array.from({ length: 6 }, () => migrateDatabase(url)))
  expect(await storedSchemaVersion(client)).toBe(releaseSchemaVersion())
  const twice = await client.query('select hash from drizzle.__drizzle_migrations group by hash having count(*) > 1')
  expect(twice.rows).toEqual([])
})

describe.each(DATABASE_KINDS)('on %s', (kind) => {
  test('a database of this release is accepted, and one of a newer release refused', async () => {
    const { url, client } = await open(kind)
    await migrateDatabase(url)
    await client.query(`insert into drizzle.__drizzle_migrations (hash, created_at) values ('later', $1)`, [
      releaseSchemaVersion() + 1,
    ])
    await expect(migrateDatabase(url)).rejects.toThrow('written by a newer release')
  })
})
