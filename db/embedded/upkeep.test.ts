import { expect, onTestFinished, test } from 'vitest'
import { startDatabase } from '@/test/database'
import { createPool } from '../client'
import { tidyDatabase } from './upkeep'

test('rewriting the same rows again and again grows neither the table nor the log', async () => {
  const database = await startDatabase('embedded')
  const pool = createPool(database.url)
  onTestFinished(async () => {
    await pool.end()
    await database.stop()
  })
  const number = async (query: string) => Number(Object.values((await pool.query(query)).rows[0])[0])
  await pool.query(`create table item as select id, repeat('x', 1000) as body from generate_series(1, 8000) as id`)
  const first = await number(`select pg_total_relation_size('item')`)

  for (let round = 0; round < 25; round++) {
    await pool.query('update item set id = id + 1')
    await tidyDatabase(pool)
  }

  expect(await number(`select pg_total_relation_size('item')`)).toBeLessThan(2.5 * first)
  expect(await number('select sum(size) from pg_ls_waldir()')).toBeLessThanOrEqual(96 * 2 ** 20)
  expect(await number(`select reltuples from pg_class where relname = 'item'`)).toBe(8000)
})
