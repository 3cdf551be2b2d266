import { EventEmitter, once } from 'node:events'
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest'
import { database } from '@/db/client'
import { steps } from '@/db/schema'
import { OWN_STEPS } from '@/lib/core/operation'
import { createAccount } from '@/lib/services/accounts/create'
import { updateAccount } from '@/lib/services/accounts/update'
import { getOperation } from '@/lib/services/operations/get'
import { listResources } from '@/lib/services/resources/list'
import { findAccount } from '@/lib/store/accounts'
import { enqueue } from '@/lib/store/jobs'
import { listen, stopListening } from '@/sandbox/kit/http'
import { startSandbox } from '@/sandbox/sandbox'
import type { Bench } from '@/test/conformance/bench'
import { openPools, poolOf } from '@/test/pools'
import { QUICK_TIMING } from '@/test/stack'
import { connectionFor } from './connections'
import { advanceOperation } from './operation/advance'
import { takeTurn } from './operation/queue'
import { loadRun } from './operation/run'
import { syncAccount } from './sync'

let b: Bench
beforeAll(async () => {
  b = await openPools()
})
afterAll(() => b.close())

it('serves other accounts while one that never answers has more jobs than there are slots', async () => {
  const sandbox = await startSandbox({ providers: ['gke'] })
  const events = new EventEmitter()
  const ended = once(events, 'end')
  let hanging = 0
  const { server, port } = await listen(async () => {
    hanging += 1
    await ended
    return { status: 403, json: {} }
  }, 0)
  onTestFinished(async () => {
    events.emit('end')
    await b.stopWorker()
    await Promise.all([sandbox.close(), stopListening(server)])
  })
  const { id } = await b.connect(sandbox.emulators.gke.account)
  await database().$client.query(
    `update accounts set settings = settings || $1, settings_version = settings_version + 1 where id = $2`,
    [{ endpoint: `http://127.0.0.1:${port}` }, id],
  )
  await database().$client.query(
    `select graphile_worker.add_job('sync', json_build_object('id', $1::text)) from generate_series(1, 600)`,
    [id],
  )
  await enqueue(database(), 'sync', id)
  await vi.waitFor(() => expect(hanging).toBeGreaterThan(0), 30_000)

  await b.create('unhindered', poolOf(1))
  const { rows } = await database().$client.query(`select failure from accounts where id = $1`, [id])
  // No call to the silent account has reached its deadline, so no slot of its has come free.
  expect(rows).toEqual([{ failure: null }])
})

it('looks at the cloud before it calls a step overdue, as after a long stop', async () => {
  await b.stopWorker()
  const { id, resource } = await b.begin(await b.plan('weekend', poolOf(1)))
  await advanceOperation(id, QUICK_TIMING)
  expect((await getOperation(b.admin, id)).steps[0].state).toBe('running')
  await vi.waitFor(async () => {
    await b.refresh()
    expect(await b.pool(resource.id)).toMatchObject({ phase: 'ready' })
  }, 30_000)
  await database()
    .update(steps)
    .set({ startedAt: new Date(Date.now() - 48 * 3_600_000) })
  await b.startWorker()
  expect(await b.settled(id)).toMatchObject({ state: 'succeeded' })
})

it('moves an operation whose worker died after a second job had taken the place of its own', async () => {
  await b.stopWorker()
  const { id } = await b.begin(await b.plan('orphaned', poolOf(1)))
  const query = (text: string) => database().$client.query(text, [`advance:${id}`])
  await query(`update graphile_worker._private_jobs set locked_by = 'dead', locked_at = '2000-01-01' where key = $1`)
  await takeTurn(await loadRun(database(), id))
  await enqueue(database(), 'advance', id)
  // The second found the turn taken, and ended.
  await query(`select graphile_worker.remove_job($1)`)
  await b.startWorker()
  expect(await b.settled(id)).toMatchObject({ state: 'succeeded' })
})

it('goes on when marking jobs done loses a deadlock', async () => {
  const query = (text: string) => database().$client.query(text)
  await query(`
    create sequence deletes;
    create function lose_once() returns trigger language plpgsql as $$
      begin if nextval('deletes') = 1 then raise deadlock_detected; end if; return null; end $$;
    create trigger lose_once before delete on graphile_worker._private_jobs execute function lose_once()`)
  onTestFinished(async () => void (await query('drop function lose_once cascade')))
  await enqueue(database(), 'prices', [crypto.randomUUID(), crypto.randomUUID()])
  const left = async () => (await query(`select from graphile_worker.jobs where task_identifier = 'prices'`)).rowCount
  await expect.poll(left, { timeout: 20_000 }).toBe(0)
  await b.create('after-deadlock', poolOf(1))
})

it('wakes an operation that lacked the lock, when the holder gives it up in the same transaction', async () => {
  await b.stopWorker()
  const begun = [await b.begin(await b.plan('holder', poolOf(1))), await b.begin(await b.plan('asker', poolOf(1)))]
  const runs = () => Promise.all(begun.map(({ id }) => loadRun(database(), id)))
  expect(await Promise.all((await runs()).map(takeTurn))).toEqual([true, false])
  const [holder, asker] = await runs()
  const waiting = { ...holder, plan: { ...holder.plan, steps: [{ type: OWN_STEPS.drain }] } }
  expect(await Promise.all([asker, waiting].map(takeTurn))).toEqual([false, true])
  const jobs = await database().$client.query('select from graphile_worker.jobs where key = $1', [
    `advance:${begun[1].id}`,
  ])
  expect(jobs.rowCount).toBe(1)
  await b.startWorker()
  for (const { id } of begun) expect(await b.settled(id)).toMatchObject({ state: 'succeeded' })
})

it('gives the first in line no second job, which could take its step over, when another joins', async () => {
  await b.stopWorker()
  const { id } = await b.begin(await b.plan('first', poolOf(1)))
  const query = (text: string) => database().$client.query(`${text} where payload ->> 'id' = $1`, [id])
  await query(`update graphile_worker._private_jobs set locked_by = 'busy', locked_at = now()`)
  await b.begin(await b.plan('second', poolOf(1)))
  expect((await query('select locked_by from graphile_worker._private_jobs')).rows).toEqual([{ locked_by: 'busy' }])
})

it('stores no listing of where an account pointed before, and lists it again at once', async () => {
  await b.stopWorker()
  const { provider, settings } = b.world.account
  const { id } = await createAccount(b.admin, { name: 'moved', provider, settings })
  const before = await findAccount(database(), id)
  await connectionFor(before)
  await updateAccount(b.admin, id, { settings: { folder_id: 'b1g0000000000another' } })
  const restMs = await syncAccount(before)
  expect([(await listResources(b.admin, { account: 'moved' })).total, restMs]).toEqual([0, 0])
})
