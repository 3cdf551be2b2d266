import path from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { DATABASE_KINDS, startDatabase } from '@/test/database'
import { folderForThisTest } from '@/test/system/support'
import { createPool } from '../client'
import { dumpDatabase } from './dump'
import { readBatches } from './file'

describe.each(DATABASE_KINDS)('on %s', (kind) => {
  test('a backup shows one moment, and others keep writing while it is made', async () => {
    const database = await startDatabase(kind)
    const pool = createPool(database.url)
    onTestFinished(() => pool.end().then(database.stop))
    // The first table and the last, with many batches between them.
    await pool.query(`create table a_first as select 0 as turn; create table z_last as select 0 as turn;
      create table middle as select md5(id::text) as body from generate_series(1, 30000) as id`)
    let turns = 0
    let isDone = false
    const writing = (async () => {
      for (; !isDone; turns++) await pool.query('update a_first set turn = turn + 1; update z_last set turn = turn + 1')
    })()

    const file = path.join(folderForThisTest(), 'nodeyard.backup')
    await dumpDatabase(pool, file)
    isDone = true
    await writing

    const tables: Record<string, unknown[][]> = {}
    for await (const { table, rows } of readBatches(file)) tables[table] = [...(tables[table] ?? []), ...rows]
    expect(tables.middle).toHaveLength(30_000)
    expect(tables.z_last).toEqual(tables.a_first)
    expect(turns).toBeGreaterThan(Number(tables.z_last[0][0]) + 1)
    expect((await pool.query(`select from pg_cursors where name like 'backup%'`)).rowCount).toBe(0)
  })
})
