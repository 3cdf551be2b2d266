import { expect, it, vi } from 'vitest'
import { getAccount } from '@/lib/services/accounts/get'
import { getOperation } from '@/lib/services/operations/get'
import { listOperations } from '@/lib/services/operations/list'
import { retryOperation } from '@/lib/services/operations/retry'
import { planScale } from '@/lib/services/plans/scale'
import { listResources } from '@/lib/services/resources/list'
import { refused } from '../stack'
import type { Bench } from './bench'
import { has, type Subject } from './subject'

const eventually = <Result>(check: () => Promise<Result>) => vi.waitFor(check, { timeout: 60_000, interval: 10 })

/** Whatever the cloud does, nothing is made twice and nothing is lost from sight. */
export function failingCases(subject: Subject, bench: () => Bench) {
  const { nodesPerUnit, createAction, stockOut, stateWords } = subject
  const creates = (actions: string[]) => actions.filter((action) => action === createAction).length

  it('answers one operation for a double click, and refuses a second plan for the same name', async () => {
    const b = bench()
    const [plan, rival] = [await b.plan('clicked', subject.spec(1)), await b.plan('clicked', subject.spec(1))]
    const writes = await b.watchWrites()
    const [first, second] = await Promise.all([b.begin(plan), b.begin(plan)])
    expect(second.id).toBe(first.id)
    expect(await refused(b.begin(rival))).toMatchObject({ code: 'stale' })
    expect(await b.settled(first.id)).toMatchObject({ state: 'succeeded' })
    expect((await b.begin(plan)).id).toBe(first.id)
    expect(creates(await writes())).toBe(1)
    await b.remove(first.resource.id)
  })

  if (has(stockOut)) {
    it('lists a pool that a zone has no room for as degraded, and can still retry, edit and delete it', async () => {
      const b = bench()
      const plan = await b.plan('short', stockOut.spec)
      await b.world.controls.setStockOut({ zones: [stockOut.zone] })
      const writes = await b.watchWrites()
      const operation = await b.run(plan)
      expect(operation).toMatchObject({ state: 'failed', failure: { type: 'no-capacity' } })
      const { id } = operation.resource
      await b.refresh()
      const pool = await b.pool(id)
      expect(pool).toMatchObject({ phase: 'degraded', managed: true, nodes: { wanted: 3, healthy: 2 } })
      expect(pool.reason).toContain(stockOut.zone)

      await retryOperation(b.admin, operation.id)
      await b.settled(operation.id)
      expect(creates(await writes())).toBe(1)
      await b.succeed(await b.planLabel(id))
      await b.remove(id)
      expect((await b.extras()).filter(({ name }) => name.includes('short'))).toEqual([])
    })
  }

  if (has(subject.faults)) {
    it('waits out a busy cluster and throttling in one operation, and says why', async () => {
      const b = bench()
      const plan = await b.plan('patient', subject.spec(1))
      await b.world.calls.fail({ action: createAction, fault: 'busy', times: 1000 })
      const { id, resource } = await b.begin(plan)
      await eventually(async () => {
        expect(await getOperation(b.admin, id)).toMatchObject({
          state: 'running',
          steps: expect.arrayContaining([expect.objectContaining({ waitingFor: expect.any(String) })]),
        })
      })
      await b.stopWorker()
      await b.world.calls.clearFaults()
      await b.world.calls.fail({ action: createAction, fault: 'busy', times: 2 })
      await b.world.calls.fail({ action: createAction, fault: 'throttled' })
      const writes = await b.watchWrites()
      await b.startWorker()
      expect(await b.settled(id)).toMatchObject({ state: 'succeeded' })
      expect(creates(await writes())).toBe(4)
      expect((await listOperations(b.admin, { resource: resource.id })).total).toBe(1)
      await b.remove(resource.id)
    })

    it('does not send a bad argument again', async () => {
      const b = bench()
      const plan = await b.plan('refused', subject.spec(1))
      await b.world.calls.fail({ action: createAction, fault: 'invalid' })
      const writes = await b.watchWrites()
      expect(await b.run(plan)).toMatchObject({ state: 'failed', failure: { type: 'invalid' } })
      expect(creates(await writes())).toBe(1)
      expect((await listResources(b.admin, { name: 'refused' })).items).toEqual([])
    })

    it('makes exactly one pool when the reply is lost, the worker restarts and retry is clicked twice', async () => {
      const b = bench()
      const plan = await b.plan('unheard', subject.spec(1))
      await b.world.calls.fail({ action: createAction, fault: 'lost-reply' })
      const writes = await b.watchWrites()
      const { id, resource } = await b.begin(plan)
      await eventually(async () => expect(creates(await writes())).toBe(1))
      await b.stopWorker()
      await b.refresh()
      await b.startWorker()
      await Promise.all([retryOperation(b.admin, id), retryOperation(b.admin, id)])
      expect(await b.settled(id)).toMatchObject({ state: 'succeeded' })
      expect(creates(await writes())).toBe(1)
      await b.refresh()
      expect((await listResources(b.admin, { name: 'unheard' })).items).toMatchObject([
        { id: resource.id, managed: true, nodes: { total: nodesPerUnit } },
      ])
      await b.remove(resource.id)
    })

    it('makes exactly one pool when the request is lost, asking first where a resend could double it', async () => {
      const b = bench()
      const plan = await b.plan('unsent', subject.spec(1))
      await b.world.calls.fail({ action: createAction, fault: 'lost-request' })
      const writes = await b.watchWrites()
      const { id, state, resource } = await b.run(plan)
      if (state === 'blocked') {
        expect(creates(await writes())).toBe(1)
        await retryOperation(b.admin, id)
      }
      expect(await b.settled(id)).toMatchObject({ state: 'succeeded' })
      expect(creates(await writes())).toBe(2)
      await b.refresh()
      expect((await listResources(b.admin, { name: 'unsent' })).items).toMatchObject([{ id: resource.id }])
      await b.remove(resource.id)
    })
  }

  if (has(stateWords)) {
    it('succeeds only at the end of a run of stale, changing and unheard-of states', async () => {
      const b = bench()
      const id = await b.create('wordy', subject.spec(1))
      const plan = await planScale(b.admin, id, { size: 2 })
      await b.stopWorker()
      const operation = await b.begin(plan)
      const { settled, changing } = stateWords
      await b.world.controls.scriptStates({
        pool: 'wordy',
        states: [settled, settled, settled, changing, changing, ...Array(12).fill('HIBERNATING')],
      })
      await b.startWorker()
      expect(await b.settled(operation.id)).toMatchObject({ state: 'succeeded' })
      expect(await b.pool(id)).toMatchObject({ state: settled, phase: 'ready', nodes: { healthy: 2 * nodesPerUnit } })
      await b.remove(id)
    })
  }

  if (has(subject.expiringTokens)) {
    it('renews a token that expires during an operation', async () => {
      const b = bench()
      const plan = await b.plan('renewed', subject.spec(1))
      const writes = await b.watchWrites()
      const { id, resource } = await b.begin(plan)
      await eventually(async () => expect(creates(await writes())).toBe(1))
      await b.world.controls.expireTokens?.()
      expect(await b.settled(id)).toMatchObject({ state: 'succeeded' })
      await b.remove(resource.id)
    })
  }

  if (has(subject.revocableKey)) {
    it('flags an account whose key is revoked, and keeps its rows as stale', async () => {
      const b = bench()
      const id = await b.create('locked', subject.spec(1))
      await b.stopWorker()
      await b.world.controls.setKeyRevoked({ revoked: true })
      expect(await refused(b.refresh())).toMatchObject({ code: 'cloud' })
      expect(await getAccount(b.admin, b.account.id)).toMatchObject({ status: 'stale', failure: { type: 'denied' } })
      expect(await b.pool(id)).toMatchObject({ phase: 'unknown', staleSince: expect.any(String) })
      expect((await b.nodes(id)).map(({ health }) => health)).toEqual(Array(nodesPerUnit).fill('unknown'))

      await b.world.controls.setKeyRevoked({ revoked: false })
      await b.startWorker()
      expect(await b.refresh()).toMatchObject({ status: 'fresh', failure: null })
      await b.remove(id)
    })
  }
}
