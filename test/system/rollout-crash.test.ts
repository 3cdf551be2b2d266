import { expect, onTestFinished, test } from 'vitest'
import { createPool } from '@/db/client'
import type { RolloutView } from '@/lib/services/rollouts/views'
import { spawnNodeyard } from '../command'
import { startDatabase } from '../database'
import { has } from '../needs'
import { startSandboxProcess } from '../server'
import { startGate } from './gate'
import { eventually, forThisTest, gkePool, serve, writesAt } from './support'

const UPDATE = ['PUT', /nodePools\/[^/]+$/] as const
const POLL = ['GET', /operations\/[^/]+$/] as const
/** Longer than a worker takes to start, so that one which forgot the soak would be early. */
const SOAK_SECONDS = 4

/** Resolves once the worker stands at a point. It may answer what is to be done after the kill. */
type Point = () => Promise<unknown>

test.skipIf(!has('postgres'))(
  'a rollout whose worker gets kill -9 again and again repeats nothing, and begins no wave early',
  async () => {
    const [sandbox, database] = await Promise.all([
      forThisTest(startSandboxProcess({ operationMs: 100 })),
      forThisTest(startDatabase('postgres')),
    ])
    const gate = await forThisTest(startGate(sandbox.url))
    const env = { DATABASE_URL: database.url, NODEYARD_SECRET_KEY: 'a key that the replicas share' }
    const { api } = await serve({ sandbox: gate, env, args: ['--no-worker'] })
    const sql = createPool(database.url, 2)
    onTestFinished(() => sql.end())

    async function startWorker() {
      // Spares the 10 s after which a silent worker counts as dead. crash.test.ts waits them out.
      await sql.query(`update worker_heartbeats set seen_at = seen_at - interval '1 minute';
      update graphile_worker._private_jobs set locked_at = locked_at - interval '1 minute' where locked_at is not null`)
      return forThisTest(Promise.resolve(spawnNodeyard(['worker'], { env })))
    }

    const show = async (id: string): Promise<RolloutView> => (await api('GET', `/rollouts/${id}`)).body
    async function apply(input: object): Promise<string> {
      const { body } = await api('POST', '/rollouts', input)
      const applied = await api('POST', `/rollouts/${body.id}/apply`, { confirm: body.confirmations })
      expect(applied.status, JSON.stringify([body, applied.body])).toBeLessThan(300)
      return body.id
    }
    const succeeded = (id: string) =>
      eventually(async () => {
        const rollout = await show(id)
        expect(rollout.state, JSON.stringify(rollout.items)).toBe('succeeded')
        return rollout
      })

    const first = await startWorker()
    const created = await succeeded(await apply({ files: ['one', 'two', 'three'].map((name) => gkePool(name)) }))
    await first.kill()
    const id = await apply({
      select: { ids: created.items.map(({ resourceId }) => resourceId) },
      change: { labels: { set: { team: 'blue' } } },
      waves: { first: 1, size: 1, soakSeconds: SOAK_SECONDS },
    })
    const updates = async () => (await writesAt(sandbox.url)).slice(created.items.length)

    /** Locks rows now. The point is reached when the worker waits for them, inside its transaction. */
    async function blockedOn(select: string): Promise<Point> {
      const client = await sql.connect()
      const { rows } = await client.query('select pg_backend_pid() as pid')
      await client.query('begin')
      expect((await client.query(select)).rowCount).toBe(1)
      const waiters = 'select from pg_stat_activity where $1 = any(pg_blocking_pids(pid))'
      return async () => {
        await eventually(async () => expect((await sql.query(waiters, [rows[0].pid])).rowCount).toBeGreaterThan(0))
        return () => client.query('rollback').finally(() => client.release())
      }
    }

    /** Runs a worker up to a point and kills it there. Answers the items' states, and how many writes the cloud has had. */
    async function killAt(point: Point) {
      const [afterKill, worker] = await Promise.all([point(), startWorker()])
      await worker.kill()
      if (typeof afterKill === 'function') await afterKill()
      const { state, items } = await show(id)
      expect(state).toBe('running')
      return `${items.map((item) => item.state).join(' ')}, ${(await updates()).length} written`
    }

    const replyUnheard = () => gate.hold('reply', ...UPDATE)
    const requestLost = async () => void (await gate.hold('request', ...UPDATE))
    const polling = () => gate.hold('reply', ...POLL)
    const soaking = () =>
      eventually(async () =>
        expect((await sql.query('select from rollouts where soak_until > now()')).rowCount).toBe(1),
      )
    const endingWave = () => blockedOn(`select from rollouts where id = '${id}' for share`)
    const claiming = (wave: number) =>
      blockedOn(`select from rollout_items where rollout_id = '${id}' and wave = ${wave} for share`)

    expect(await killAt(replyUnheard)).toBe('running waiting waiting, 1 written')
    expect(await killAt(await endingWave())).toBe('succeeded waiting waiting, 1 written')
    expect(await killAt(soaking)).toBe('succeeded waiting waiting, 1 written')
    expect(await killAt(await claiming(2))).toBe('succeeded waiting waiting, 1 written')
    expect(await killAt(requestLost)).toBe('succeeded running waiting, 1 written')
    expect(await killAt(polling)).toBe('succeeded running waiting, 2 written')
    expect(await killAt(replyUnheard)).toBe('succeeded succeeded running, 3 written')
    await startWorker()
    await succeeded(id)

    expect(await updates()).toEqual(Array(3).fill('UpdateNodePool'))
    const { rows: gaps } = await sql.query(`
    select extract(epoch from created_at - lag(finished_at) over (order by created_at))::float as seconds
    from operations order by created_at offset ${created.items.length + 1}`)
    expect(
      gaps.map(({ seconds }) => seconds >= SOAK_SECONDS),
      JSON.stringify(gaps),
    ).toEqual([true, true])
  },
)
