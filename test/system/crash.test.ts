import { expect, onTestFinished, test } from 'vitest'
import { createPool } from '@/db/client'
import { spawnNodeyard } from '../command'
import { startDatabase } from '../database'
import { has } from '../needs'
import { startSandboxProcess } from '../server'
import { startGate } from './gate'
import {
  type Api,
  begin,
  eventually,
  forThisTest,
  gkePool,
  logOf,
  namesOf,
  pidOf,
  serve,
  settled,
  VERBOSE,
  writesAt,
} from './support'

const CREATE = ['POST', /nodePools$/] as const

async function gatedSandbox() {
  const sandbox = await forThisTest(startSandboxProcess())
  const gate = await forThisTest(startGate(sandbox.url))
  return {
    gate,
    writes: () => writesAt(sandbox.url),
    async expectOnePool(api: Api, operationId: string, name: string) {
      const operation = await settled(api, operationId)
      expect(operation).toMatchObject({ state: 'succeeded' })
      expect((await namesOf(api, '/pools?account=sandbox-gke')).filter((pool) => pool === name)).toEqual([name])
      const nodes = await api('GET', `/nodes?pool=${operation.resource.id}&health=healthy`)
      expect(nodes.body.total).toBe(3)
    },
  }
}

test('kill -9 of the whole server, with a create sent and its reply unheard, ends in one create call', async () => {
  const { gate, writes, expectOnePool } = await gatedSandbox()
  const server = await serve({ sandbox: gate })
  const held = gate.hold('reply', ...CREATE)
  const operation = await begin(server.api, gkePool('survivor'))
  const release = await held
  await server.process.kill()
  const killed = performance.now()
  release()

  const again = await serve({ dataDir: server.dataDir, sandbox: gate })
  await eventually(async () =>
    expect((await again.api('GET', `/operations/${operation}`)).body.steps[0].state).not.toBe('sending'),
  )
  console.info(`The operation moved again ${((performance.now() - killed) / 1000).toFixed(1)} s after the kill`)
  await expectOnePool(again.api, operation, 'survivor')
  expect(await writes()).toEqual(['CreateNodePool'])
})

test('SIGTERM waits for the reply to a call that is under way, and records it', async () => {
  const { gate, writes, expectOnePool } = await gatedSandbox()
  const server = await serve({ sandbox: gate })
  const held = gate.hold('reply', ...CREATE)
  const operation = await begin(server.api, gkePool('patient'))
  const release = await held
  // To every process at once, as systemd sends it.
  process.kill(-server.process.pid, 'SIGTERM')
  await eventually(() => expect(fetch(`${server.url}/api/health`)).rejects.toThrow())
  release()
  expect((await server.process.ended).status).toBe(0)

  const idle = await serve({ dataDir: server.dataDir, args: ['--no-worker'] })
  expect((await idle.api('GET', `/operations/${operation}`)).body.steps[0].state).toBe('running')
  await idle.stop()
  await expectOnePool((await serve({ dataDir: server.dataDir })).api, operation, 'patient')
  expect(await writes()).toEqual(['CreateNodePool'])
})

test.skipIf(!has('postgres'))('a frozen worker that wakes after another took over sends nothing more', async () => {
  const { gate, writes, expectOnePool } = await gatedSandbox()
  const database = await forThisTest(startDatabase('postgres'))
  const env = { ...VERBOSE, DATABASE_URL: database.url, NODEYARD_SECRET_KEY: 'a key that the replicas share' }
  const server = await serve({ sandbox: gate, env })
  const frozen = await pidOf(server.process, 'worker')

  const held = gate.hold('request', ...CREATE)
  const operation = await begin(server.api, gkePool('frozen'))
  const release = await held
  process.kill(frozen, 'SIGSTOP')
  onTestFinished(() => void process.kill(frozen, 'SIGCONT'))

  // It may freeze inside a transaction, with its account locked. This one stands for that.
  const stalled = await createPool(database.url, 1).connect()
  stalled.query('begin; select pg_advisory_xact_lock(hashtextextended(id::text, 0)) from accounts').catch(() => {})

  const relief = await forThisTest(Promise.resolve(spawnNodeyard(['worker'], { env })))
  await expectOnePool(server.api, operation, 'frozen')
  await relief.stop()
  expect(logOf(relief)).toContainEqual(expect.objectContaining({ msg: 'operation ended', operationId: operation }))

  // The call that was on its way now arrives, and is refused by name.
  release()
  await eventually(async () => expect(await writes()).toHaveLength(2))
  process.kill(frozen, 'SIGCONT')
  await expectOnePool(server.api, await begin(server.api, gkePool('thawed')), 'thawed')
  await expectOnePool(server.api, operation, 'frozen')
  expect(await writes()).toEqual(Array(3).fill('CreateNodePool'))
})
