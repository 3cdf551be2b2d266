import { readFileSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { createPool } from '@/db/client'
import { runNodeyard } from '../command'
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
  serve,
  settled,
  writesAt,
} from './support'

test.skipIf(!has('postgres'))(
  'a backup of a running server moves it to PostgreSQL, where nothing starts unasked',
  async () => {
    const sandbox = await forThisTest(startSandboxProcess())
    const gate = await forThisTest(startGate(sandbox.url))
    const old = await serve({ sandbox: gate })
    const held = gate.hold('request', 'POST', /nodePools$/)
    const running = await begin(old.api, gkePool('running'))
    const release = await held
    const queued = await begin(old.api, gkePool('queued'))
    const unsent = await begin(old.api, gkePool('unsent'))

    await old.api('POST', '/people', { email: 'invited@example.com' })
    const file = path.join(folderForThisTest(), 'nodeyard.backup')
    expect(await runNodeyard(['backup', file, '--data-dir', old.dataDir])).toMatchObject({ status: 0 })
    // The old server goes on for a while, as it would between a nightly backup and a failure.
    await old.api('POST', `/operations/${unsent}/cancel`)
    release()
    await settled(old.api, queued)
    await old.process.stop()

    const key = readFileSync(path.join(old.dataDir, 'secret.key'), 'utf8').trim()
    const text = gunzipSync(readFileSync(file)).toString()
    for (const secret of [key, 'PRIVATE KEY', 'test-token']) expect(text).not.toContain(secret)
    expect(statSync(file).mode & 0o777).toBe(0o600)

    const database = await forThisTest(startDatabase('postgres', { migrated: false }))
    const env = { DATABASE_URL: database.url, NODEYARD_SECRET_KEY: key }
    expect((await runNodeyard(['restore', file], { env })).stdout).toContain('3 unfinished operations will wait')
    const sql = createPool(database.url, 1)
    const links = await sql.query('select expires_at > now() as works from links').finally(() => sql.end())
    expect(links.rows).toEqual([{ works: false }])
    const { api } = await serve({ env })
    await eventually(async () => expect(await namesOf(api, '/pools?account=sandbox-gke')).toContain('queued'))
    for (const id of [running, queued, unsent]) expect(await settled(api, id)).toMatchObject({ state: 'blocked' })
    expect(await writesAt(sandbox.url)).toHaveLength(2)

    for (const id of [running, queued, unsent]) {
      await api('POST', `/operations/${id}/retry`)
      expect(await settled(api, id)).toMatchObject({ state: 'succeeded' })
    }
    expect(await writesAt(sandbox.url)).toHaveLength(3)
    const pools = await namesOf(api, '/pools?account=sandbox-gke')
    expect(pools.filter((name) => ['running', 'queued', 'unsent'].includes(name))).toEqual([
      'queued',
      'running',
      'unsent',
    ])
  },
)

test('restore refuses a damaged file, a wrong key, a served folder and one with data, and then succeeds', async () => {
  const source = await serve({ sandbox: await forThisTest(startSandboxProcess()), args: ['--no-worker'] })
  const [scratch, dataDir] = [folderForThisTest(), folderForThisTest()]
  await copyDatabase('embedded', dataDir)
  const file = path.join(scratch, 'nodeyard.backup')
  const keyFile = path.join(source.dataDir, 'secret.key')
  async function refusal(args: string[], env = {}) {
    const { status, stderr } = await runNodeyard(args, { env })
    expect(status).toBe(1)
    return stderr
  }
  const restore = (from: string, to = dataDir) => ['restore', from, '--data-dir', to, '--key-file', keyFile]

  expect(await refusal(['backup', keyFile, '--data-dir', source.dataDir])).toContain('is not a Nodeyard backup')
  expect(await refusal(['backup', file, '--data-dir', scratch])).toContain('There is no Nodeyard database')
  await runNodeyard(['backup', file, '--data-dir', source.dataDir])
  const bytes = readFileSync(file)
  const lines = gunzipSync(bytes).toString().split('\n')
  const later = JSON.stringify({ ...JSON.parse(lines[0]), schema: Number.MAX_SAFE_INTEGER })
  const spoilt: [Buffer, string][] = [
    [bytes.subarray(0, -20), 'is damaged'],
    [bytes.map((byte, index) => (index === bytes.length >> 1 ? byte ^ 1 : byte)) as Buffer, 'is damaged'],
    [gzipSync(lines.toSpliced(2, 1).join('\n')), 'is damaged'],
    [Buffer.from('notes'), 'is not a Nodeyard backup'],
    [Buffer.alloc(0), 'is not a Nodeyard backup'],
    [gzipSync(lines.with(0, later).join('\n')), 'made by a newer release'],
  ]
  for (const [content, message] of spoilt) {
    writeFileSync(`${file}.bad`, content)
    expect(await refusal(restore(`${file}.bad`))).toContain(message)
  }
  const wrongKey = { NODEYARD_SECRET_KEY: 'not the key of the old server' }
  expect(await refusal(['restore', file, '--data-dir', dataDir], wrongKey)).toContain('sealed with another key')
  expect(await refusal(['restore', file, '--data-dir', dataDir])).toContain('--key-file')
  expect(await refusal(restore(file, source.dataDir))).toContain('Another Nodeyard process is using')

  expect(await runNodeyard(restore(file))).toMatchObject({ status: 0 })
  expect(await refusal(restore(file))).toContain('The database is not empty')
  const { api } = await serve({ dataDir, args: ['--no-worker'] })
  const [account] = (await api('GET', '/accounts')).body.items
  expect((await api('POST', `/accounts/${account.id}/refresh`)).body).toMatchObject({ status: 'fresh' })
})
