import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { createPool } from '@/db/client'
import { NODEYARD, runNodeyard } from '../command'
import { copyDatabase, startDatabase } from '../database'
import { has } from '../needs'
import { startSandboxProcess } from '../server'
import { startGate } from './gate'
import {
  begin,
  eventually,
  folderForThisTest,
  forThisTest,
  gkePool,
  namesOf,
  pidOf,
  serve,
  settled,
  writesAt,
} from './support'

const KEY = 'a key that the replicas share'

async function refusal(args: string[], env = {}) {
  const { status, stderr } = await runNodeyard(['serve', '--port', '0', ...args], { env })
  expect(status).toBe(1)
  return stderr
}

test('a missing or wrong key stops the start with a clear message, and loses nothing', async () => {
  const server = await serve({ sandbox: await forThisTest(startSandboxProcess()), args: ['--no-worker'] })
  await server.process.stop()
  const { dataDir } = server
  const keyFile = path.join(dataDir, 'secret.key')
  renameSync(keyFile, `${keyFile}.aside`)

  expect(await refusal(['--data-dir', dataDir])).toContain(`The key file ${keyFile} is missing`)
  expect(existsSync(keyFile)).toBe(false)
  expect(await refusal(['--data-dir', dataDir], { NODEYARD_SECRET_KEY: KEY })).toContain(
    'NODEYARD_SECRET_KEY is not the key that sealed',
  )

  async function refreshWith(args: string[], env = {}) {
    const again = await serve({ dataDir, args: ['--no-worker', ...args], env })
    const [account] = (await again.api('GET', '/accounts')).body.items
    return again.api('POST', `/accounts/${account.id}/refresh`).finally(again.stop)
  }
  expect((await refreshWith(['--lost-key'])).body.detail).toContain('a key that this server lacks')
  const pasted = { NODEYARD_SECRET_KEY: readFileSync(`${keyFile}.aside`, 'utf8') }
  expect((await refreshWith([], pasted)).body).toMatchObject({ status: 'fresh' })
})

test('settings that cannot work are named, and a password in them is not repeated', async () => {
  const nowhere = `postgres://nodeyard:hunter2@localhost/nodeyard?host=${folderForThisTest()}`
  expect(await refusal([], { DATABASE_URL: nowhere })).toContain('set NODEYARD_SECRET_KEY too')
  expect(await refusal([], { DATABASE_URL: nowhere, NODEYARD_SECRET_KEY: 'short' })).toContain('at least 16 characters')
  expect(await refusal([], { DATABASE_URL: 'db', NODEYARD_SECRET_KEY: KEY })).toContain('must look like postgres://')
  expect(await refusal([], { DATABASE_URL: nowhere, NODEYARD_URL: 'example.com' })).toContain('NODEYARD_URL must be')
  const unreachable = await refusal([], { DATABASE_URL: nowhere, NODEYARD_SECRET_KEY: KEY })
  expect(unreachable).toContain('The database of DATABASE_URL at localhost cannot be reached')
  expect(unreachable).not.toContain('hunter2')
})

test.skipIf(!has('postgres'))('while the database is away the server says so, and then finishes its work', async () => {
  const [sandbox, database] = await Promise.all([
    forThisTest(startSandboxProcess()),
    forThisTest(startDatabase('postgres')),
  ])
  const gate = await forThisTest(startGate(sandbox.url))
  const server = await serve({ sandbox: gate, env: { DATABASE_URL: database.url, NODEYARD_SECRET_KEY: KEY } })
  const held = gate.hold('reply', 'POST', /nodePools$/)
  const operation = await begin(server.api, gkePool('meanwhile'))
  const release = await held
  await database.restart(async () => {
    release()
    expect((await fetch(`${server.url}/api/health`)).status).toBe(503)
    expect(await server.api('GET', '/pools')).toMatchObject({
      status: 503,
      body: { detail: expect.stringContaining('The database cannot be reached') },
    })
  })
  expect(await settled(server.api, operation)).toMatchObject({ state: 'succeeded' })
  expect(await writesAt(sandbox.url)).toEqual(['CreateNodePool'])

  // The queue alone loses a connection, and with it perhaps jobs that it had just locked.
  const worker = await pidOf(server.process, 'worker')
  const pool = createPool(database.url, 1)
  await pool.query(`select pg_terminate_backend(pid) from pg_stat_activity where query ilike 'listen "jobs:%'`)
  await pool.end()
  await eventually(async () => expect(await pidOf(server.process, 'worker')).not.toBe(worker))
})

test.skipIf(!has('smallDisk'))('a full disk is named, and all that was saved is there once it has room', async () => {
  const [template, dataDir] = [folderForThisTest(), folderForThisTest()]
  await copyDatabase('embedded', template)
  const onSmallDisk = 'mount -t tmpfs -o size=96m none "$2" && cp -r "$1/." "$2" && shift 2 && exec "$@"'
  const command = ['unshare', '-rm', 'sh', '-c', onSmallDisk, 'sh', template, dataDir, ...NODEYARD]
  const sandbox = await forThisTest(startSandboxProcess())
  const server = await serve({ dataDir, command, sandbox })
  const ballast = `/proc/${server.process.pid}/root${dataDir}/ballast`
  expect(() => writeFileSync(ballast, Buffer.alloc(96 * 2 ** 20))).toThrow('ENOSPC')

  const saved: string[] = []
  let reply = await server.api('POST', '/plans', gkePool('first'))
  for (; reply.status < 300 && saved.length < 500; reply = await server.api('POST', '/plans', gkePool('next'))) {
    saved.push(reply.body.id)
  }
  expect(reply).toMatchObject({ status: 503, body: { detail: expect.stringContaining('disk is full') } })

  rmSync(ballast)
  await eventually(async () => expect(await namesOf(server.api, '/accounts')).toContain('sandbox-gke'))
  for (const id of saved) expect((await server.api('GET', `/plans/${id}`)).status).toBe(200)
  expect(await settled(server.api, await begin(server.api, gkePool('roomy')))).toMatchObject({ state: 'succeeded' })
})
