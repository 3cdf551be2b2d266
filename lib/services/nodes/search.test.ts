import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { database } from '@/db/client'
import { kindOf } from '@/lib/providers/specs'
import { findAccount } from '@/lib/store/accounts'
import { writeListing } from '@/lib/store/inventory/listing'
import { nextObservationOrder } from '@/lib/store/inventory/order'
import type { Bench } from '@/test/conformance/bench'
import { DATABASE_KINDS } from '@/test/database'
import { openPools, poolOf } from '@/test/pools'
import { refused } from '@/test/stack'
import { acceptDrift } from '../drift/accept'
import { planRevert } from '../drift/revert'
import { exportNodes } from './export'
import { getNode } from './get'
import { listNodes } from './list'

describe.each(DATABASE_KINDS)('on %s', (kind) => {
  let b: Bench
  beforeAll(async () => {
    b = await openPools(kind)
  })
  afterAll(() => b.close())

  it('drift can be reverted by a plan or accepted without a write, but only as it was seen', async () => {
    const id = await b.create('moved', poolOf(1))
    const size = 'scale_policy.fixed_scale.size'
    const resize = async (to: number) => {
      await b.world.controls.resize({ pool: 'moved', size: to })
      await b.refresh()
    }
    await resize(3)
    const revert = await planRevert(b.admin, id)
    expect(revert).toMatchObject({ needs: 'operator', changes: [{ path: size, before: 3, after: 1 }] })
    await b.succeed(revert)
    expect(await b.pool(id)).toMatchObject({ drift: [], nodes: { total: 1 } })

    await resize(4)
    const writes = await b.watchWrites()
    expect(await refused(acceptDrift(b.admin, id, { fields: { [size]: 3 } }))).toMatchObject({ code: 'stale' })
    expect(await acceptDrift(b.admin, id, { fields: { [size]: 4 } })).toMatchObject({
      drift: [],
      driftSince: null,
      nodes: { total: 4 },
    })
    expect(await writes()).toEqual([])
  })

  describe('a search', () => {
    const node = (name: string, address: string, more = {}) => ({
      cloudId: `vm-${name}`,
      name,
      zone: 'a',
      state: 'READY',
      health: 'healthy',
      healthSource: 'provider',
      reason: null,
      privateIps: [address],
      publicIps: [],
      machineType: null,
      ...more,
    })
    async function observe(pools: Record<string, object[]>) {
      const resources = Object.entries(pools).map(([name, nodes]) => ({
        kind: 'yandex-node-group',
        scope: '',
        cloudName: name,
        cloudId: name,
        clusterId: null,
        location: null,
        state: 'RUNNING',
        phase: 'ready',
        reason: null,
        spec: { node_labels: { team: name } },
        wantedNodes: nodes.length,
        nodes,
      }))
      await writeListing({
        account: await findAccount(database(), b.account.id),
        listing: { resources, gaps: [] },
        order: await nextObservationOrder(),
        kindOf,
      })
    }
    const find = async (q: string, more = {}) => (await listNodes(b.admin, { q, ...more })).items
    const names = async (q: string, more = {}) => (await find(q, more)).map(({ name }) => name)

    beforeAll(async () => {
      await b.stopWorker()
      const others = [node('ten', '192.0.2.10', { publicIps: ['2001:db8::10'] }), node('=sum(1)', '198.51.100.1')]
      await observe({ blue: [node('early', '192.0.2.1'), ...others], green: [node('twin', '192.0.2.1')] })
      await observe({
        blue: [node('later', '192.0.2.1'), ...others],
        green: [node('twin', '192.0.2.1', { health: 'unhealthy', reason: 'Disk full.' })],
      })
    })

    it('matches a whole address exactly, in every network, with present holders first', async () => {
      expect(await names(' http://192.0.2.1:9100/metrics ')).toEqual(['later', 'twin', 'early'])
      expect(await names('192.0.2.1', { departed: 'false' })).toEqual(['later', 'twin'])
      expect(await names('192.0.2.1', { health: 'healthy' })).toEqual(['later'])
    })

    it('tells who held an address at a moment', async () => {
      const { held, goneAt } = (await find('192.0.2.1')).at(-1)
      expect([held.address, held.until]).toEqual(['192.0.2.1', goneAt])
      expect(await names('192.0.2.1', { at: held.from })).toEqual(['twin', 'early'])
      expect(await names('192.0.2.1', { at: held.until })).toEqual(['later', 'twin'])
      expect(await names('192.0.2.1', { at: '2020-01-01T03:12:00+03:00' })).toEqual([])
    })

    it.each([
      ['192.0.2.8/29', ['ten']],
      ['192.0.2.9/29', ['ten']],
      ['[2001:DB8:0::10]:22', ['ten']],
      ['198.51.100', ['=sum(1)']],
      ['team=green', ['twin']],
      ['vm-later', ['later']],
      ['EARL', ['early']],
    ])('finds by %s', async (q, found) => {
      expect(await names(q)).toEqual(found)
    })

    it("keeps a node's history of health, and exports what it finds as text", async () => {
      const [twin] = await find('twin')
      expect((await getNode(b.admin, twin.id)).history).toMatchObject([
        { health: 'unhealthy', reason: 'Disk full.' },
        { health: 'healthy' },
      ])
      const lines = (await text(await exportNodes(b.admin, { q: '198.51.100.1' }))).split('\r\n')
      expect(lines.slice(1)).toEqual([expect.stringMatching(/^'=sum\(1\),healthy,,198\.51\.100\.1,/), ''])
    })
  })
})
