import { readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { gunzipSync } from 'node:zlib'
import { sql } from 'drizzle-orm'
import { expect, onTestFinished, test } from 'vitest'
import { readBatches, verifyBackup } from '@/db/backup/file'
import { loadBackup } from '@/db/backup/load'
import { closeDatabase, database } from '@/db/client'
import { plans } from '@/db/schema'
import { closeFeed } from '@/lib/services/changes/feed'
import { listOperations } from '@/lib/services/operations/list'
import { retryOperation } from '@/lib/services/operations/retry'
import { waitForOperation } from '@/lib/services/operations/wait'
import { getPlan } from '@/lib/services/plans/get'
import { listResources } from '@/lib/services/resources/list'
import { callerFromToken } from '@/lib/services/sessions/caller'
import { startWorker } from '@/lib/services/worker'
import { log } from '@/lib/store/log'
import { startSandbox } from '@/sandbox/sandbox'
import { DATABASE_KINDS, startDatabase } from '../database'
import { ADMIN } from '../server'
import { QUICK_TIMING } from '../stack'
import { folderForThisTest } from '../system/support'
import { FIXTURE_KEY } from './key'

// Release 0.1.0 was killed, and then backed up, with its sandbox in this state: a GKE pool being created and another
// queued behind it, an ACK resize whose reply was lost, a Yandex resize that the cloud was too busy for, a TKE Replace
// whose second write was denied, and an ACK shrink that was planned and not applied.
const BACKUP = path.join(import.meta.dirname, 'in-flight/0.1.0.backup')
const SANDBOX = path.join(import.meta.dirname, 'in-flight/sandbox.jsonl.gz')

/** Takes back the hold of a restore, which leaves the rows as an upgrade of the data folder finds them. */
async function releaseOperations() {
  for await (const { table, columns, rows } of readBatches(BACKUP)) {
    for (const row of table === 'operations' ? rows : []) {
      const { id, state, failure } = Object.fromEntries(columns.map((column, at) => [column, row[at]]))
      await database().execute(sql`update operations set state = ${state}, failure = ${failure} where id = ${id}`)
    }
  }
  // An upgrade takes minutes, and the fixture's age would make every step overdue.
  await database().execute(sql`update steps set started_at = now() where started_at is not null`)
}

test.each([
  ['an upgrade', DATABASE_KINDS[0]],
  ['a restore', DATABASE_KINDS.at(-1)],
])('what release 0.1.0 left in flight finishes after %s, on %s', async (way, kind) => {
  const stateDir = folderForThisTest()
  writeFileSync(path.join(stateDir, 'journal.jsonl'), gunzipSync(readFileSync(SANDBOX)))
  const [server, sandbox] = await Promise.all([
    startDatabase(kind, { migrated: false }),
    startSandbox({ stateDir, operationMs: 60 }),
  ])
  Object.assign(process.env, { DATABASE_URL: server.url, NODEYARD_SECRET_KEY: FIXTURE_KEY })
  expect(await loadBackup(database().$client, server.url, BACKUP, await verifyBackup(BACKUP))).toBe(4)
  if (way === 'an upgrade') await releaseOperations()
  // The worker would otherwise prune what the fixture holds, as that grows older.
  await database().execute(sql`
    update plans set expires_at = now() + interval '1 day';
    update operations set finished_at = now() where finished_at is not null`)
  const earlierWrites = sandbox.calls.list().filter(({ write }) => write).length
  log.level = 'error'
  const worker = await startWorker(QUICK_TIMING)
  onTestFinished(async () => {
    await worker.stop()
    await closeFeed()
    await closeDatabase()
    await Promise.all([server.stop(), sandbox.close()])
  })

  const admin = await callerFromToken(ADMIN.token)
  const open = (await listOperations(admin, {})).items.filter(({ state }) => state !== 'succeeded').reverse()
  expect(open).toHaveLength(5)
  for (const { id, state } of open) if (state === 'failed' || state === 'blocked') await retryOperation(admin, id)
  for (const { id, title } of open) {
    const { state, failure } = await waitForOperation(admin, id, AbortSignal.timeout(90_000))
    expect({ title, state, failure }).toEqual({ title, state: 'succeeded', failure: null })
  }

  const pools = (await listResources(admin, { category: 'pool', sort: 'account' })).items
  const made = pools.filter(({ name }) => ['batch', 'queued', 'reserved'].includes(name))
  expect(made.map(({ account, name, nodes, drifted }) => [account, name, nodes.healthy, drifted])).toEqual([
    ['sandbox-ack', 'batch', 4, false],
    ['sandbox-gke', 'batch', 3, false],
    ['sandbox-gke', 'queued', 3, false],
    ['sandbox-tke', 'batch', 3, false],
    ['sandbox-yandex', 'reserved', 6, false],
  ])
  const writes = sandbox.calls.list().filter(({ write }) => write)
  expect(writes.slice(earlierWrites).filter(({ provider }) => provider === 'gke')).toHaveLength(1)

  const shrink = (await database().select().from(plans)).find((plan) => plan.nodesAfter === 1)
  expect(await getPlan(admin, shrink.id)).toMatchObject({ confirmations: ['no-drain'], destroys: { nodes: 2 } })
})
