import { once } from 'node:events'
import { type AddressInfo, connect, createServer } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { createPool } from '@/db/client'
import { mapLimited } from '@/lib/core/concurrency'
import { spawnNodeyard } from '../command'
import { startDatabase } from '../database'
import { has } from '../needs'
import { ADMIN, apiClient, startSandboxProcess } from '../server'
import { type Api, eventually, forThisTest, gkePool, killChild, serve, settled, VERBOSE, writesAt } from './support'

const OPERATIONS = Number(process.env.OPERATIONS ?? 200)
const CLIENTS = 8
const CLUSTERS = ['demo', 'shop-prod', 'research']

/** Hands each new connection to the next server. */
async function startProxy(ports: () => string[]) {
  let turn = 0
  const proxy = createServer((client) => {
    const server = connect(Number(ports()[turn++ % ports().length]), '127.0.0.1')
    for (const socket of [client, server]) socket.on('error', () => [client, server].map((end) => end.destroy()))
    client.pipe(server).pipe(client)
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void proxy.close())
  return `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`
}

/** Two web servers behind a proxy and two workers, all started at once on an empty PostgreSQL. */
async function startDeployment() {
  const sandbox = await forThisTest(startSandboxProcess({ operationMs: 20 }))
  const database = await forThisTest(startDatabase('postgres', { migrated: false }))
  const url = await startProxy(() => webs.map((web) => new URL(web.url).port))
  const env = { ...VERBOSE, DATABASE_URL: database.url, NODEYARD_SECRET_KEY: 'a key that the replicas share' }
  const workers = [1, 2].map(() => spawnNodeyard(['worker'], { env }))
  onTestFinished(async () => void (await Promise.all(workers.map((worker) => worker.stop()))))
  const webs = await Promise.all(
    [sandbox, undefined].map((first) =>
      serve({ sandbox: first, args: ['--no-worker'], env: { ...env, NODEYARD_URL: url } }),
    ),
  )
  return { sandbox, database, workers, webs, api: apiClient(url) }
}

/** As a script does: it asks again while the server says that it cannot answer now. */
const insistent =
  (api: Api): Api =>
  (...request) =>
    eventually(async () => {
      const reply = await api(...request)
      expect(reply.status).toBeLessThan(502)
      return reply
    })

async function signInError(url: string, password: string) {
  const csrf = await fetch(`${url}/api/auth/csrf`)
  const cookie = csrf.headers.getSetCookie().map((text) => text.split(';')[0])
  const body = new URLSearchParams({ ...(await csrf.json()), email: ADMIN.email, password, json: 'true' })
  const reply = await fetch(`${url}/api/auth/callback/credentials`, {
    method: 'POST',
    headers: { cookie: cookie.join('; ') },
    body,
  })
  return new URL((await reply.json()).url).searchParams.get('error')
}

test.skipIf(!has('postgres'))(
  'several machines lose, double and overlap no operation while workers are killed and PostgreSQL restarts',
  { timeout: 900_000 },
  async () => {
    const { sandbox, database, workers, webs, api: direct } = await startDeployment()
    const api = insistent(direct)
    const names = Array.from({ length: OPERATIONS }, (_, index) => `load-${index}`)
    const created = async () => (await writesAt(sandbox.url)).length
    const began = performance.now()

    const applying = mapLimited(names, CLIENTS, async (name) => {
      const cluster = CLUSTERS[names.indexOf(name) % CLUSTERS.length]
      const plan = await api('POST', '/plans', gkePool(name, { cluster }))
      const operation = await api('POST', `/plans/${plan.body.id}/apply`, { confirm: plan.body.confirmations })
      expect(operation.status, JSON.stringify([plan.body, operation.body])).toBeLessThan(300)
      return operation.body.id as string
    })
    const disrupting = (async () => {
      const blows = [() => killChild(workers[0], 'worker'), database.restart, () => killChild(workers[1], 'worker')]
      for (const [index, blow] of blows.entries()) {
        await eventually(async () => expect(await created()).toBeGreaterThan((OPERATIONS * (index + 0.2)) / 4))
        await blow()
      }
    })()
    const [ids] = await Promise.all([applying, disrupting])
    for (const id of ids) expect(await settled(api, id)).toMatchObject({ state: 'succeeded' })
    console.info(`${OPERATIONS} operations took ${Math.round((performance.now() - began) / 1000)} s`)

    expect(await writesAt(sandbox.url)).toEqual(Array(OPERATIONS).fill('CreateNodePool'))
    const inCloud = (await sandbox.admin('POST', '/controls/gke/inventory')).map(({ name }) => name)
    expect(inCloud.filter((name: string) => names.includes(name)).sort()).toEqual(names.toSorted())
    const pool = createPool(database.url, 1)
    const { rows } = await pool.query(`
      select (select count(*)::int from operations) as operations,
        (select count(*)::int from resources where name like 'load-%' and gone_at is null) as pools,
        (select count(*)::int from operations a join operations b on a.lock_key = b.lock_key and a.id < b.id
          where a.started_at < b.finished_at and b.started_at < a.finished_at) as overlaps`)
    await pool.end()
    expect(rows).toEqual([{ operations: OPERATIONS, pools: OPERATIONS, overlaps: 0 }])

    // Two plans for one pool, applied at once through different servers.
    const plans = await Promise.all(
      webs.map((web, index) => web.api('POST', '/plans', gkePool(names[0], { nodeCount: 2 + index }))),
    )
    const outcomes = await Promise.all(
      webs.map(async (web, index) => {
        const { status, body } = await web.api('POST', `/plans/${plans[index].body.id}/apply`, { confirm: [] })
        if (status === 409) return 'stale'
        const { state, failure } = await settled(api, body.id)
        return failure?.type ?? state
      }),
    )
    expect(outcomes.sort()).toEqual(['stale', 'succeeded'])

    for (const turn of [0, 1, 0, 1, 0])
      expect(await signInError(webs[turn].url, 'a wrong guess')).not.toContain('Too many')
    expect(await signInError(webs[1].url, ADMIN.password)).toContain('Too many wrong passwords')
  },
)
