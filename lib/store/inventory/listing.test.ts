import { sql } from 'drizzle-orm'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { database } from '@/db/client'
import { connectionFor } from '@/lib/engine/connections'
import { kindOf } from '@/lib/providers/specs'
import { removeAccount } from '@/lib/services/accounts/remove'
import { getNode } from '@/lib/services/nodes/get'
import { listNodes } from '@/lib/services/nodes/list'
import { getOverview } from '@/lib/services/overview/get'
import { listResources } from '@/lib/services/resources/list'
import type { Bench } from '@/test/conformance/bench'
import { DATABASE_KINDS } from '@/test/database'
import { openPools, poolOf } from '@/test/pools'
import { refused } from '@/test/stack'
import { findAccount } from '../accounts'
import { writeListing } from './listing'
import { nextObservationOrder } from './order'

describe.each(DATABASE_KINDS)('the inventory on %s', (kind) => {
  let b: Bench
  beforeAll(async () => {
    b = await openPools(kind)
  })
  afterAll(() => b.close())

  /** Reads the cloud now, and answers a function that stores what was read. */
  async function listForLater(accountId = b.account.id) {
    const account = await findAccount(database(), accountId)
    const order = await nextObservationOrder()
    const listing = await (await connectionFor(account)).list()
    return (change = {}) => writeListing({ account, listing: { ...listing, ...change }, order, kindOf })
  }

  it('writes no row for a listing in which nothing changed', async () => {
    const versions = async () =>
      (
        await database().execute(
          sql`select id, xmin::text from nodes union all select id, xmin::text from resources order by 1`,
        )
      ).rows
    // The first listing is followed by reads of versions, which are stored too.
    await b.stopWorker()
    onTestFinished(b.startWorker)
    await b.refresh()
    const before = await versions()
    await b.refresh()
    expect(before.length).toBeGreaterThan(5)
    expect(await versions()).toEqual(before)
  })

  it('lets a slow listing neither bury what was created since, nor revive what was deleted, nor undo an edit', async () => {
    const [doomed, edited] = [await b.create('doomed', poolOf(1)), await b.create('edited', poolOf(1))]
    const store = await listForLater()
    await b.remove(doomed)
    await b.succeed(await b.planLabel(edited))
    const born = await b.create('born', poolOf(1))
    await store()
    expect((await listResources(b.admin, { name: 'doomed' })).items).toEqual([])
    expect(await b.pool(born)).toMatchObject({ phase: 'ready' })
    expect(await b.pool(edited)).toMatchObject({ spec: { node_labels: { team: 'blue' } }, drift: [] })
  })

  it('keeps what a partial listing missed, as unknown, until it is seen again', async () => {
    await b.stopWorker()
    const { total } = await listNodes(b.admin)
    await (await listForLater())({ resources: [], gaps: ['A zone did not answer.'] })
    expect((await listNodes(b.admin, { health: 'unknown' })).total).toBe(total)
    expect((await listNodes(b.admin, { health: 'healthy' })).total).toBe(0)
    await b.refresh()
    expect((await listNodes(b.admin, { health: 'unknown' })).total).toBe(0)
    await b.startWorker()
  })

  it.each([
    ['left the first', (own, others) => [own.slice(1), [...others, own[0]]], [1, 3]],
    ['left the second', (own, others) => [[...own, others[0]], others.slice(1)], [3, 1]],
    ['is in both', (own, others) => [own, [...others, own[0]]], [1, 3]],
  ])('counts a node once that one listing shows in another pool, and that %s', async (title, move, totals) => {
    const names = ['from', 'to'].map((name) => `${name}-${title.split(' ').at(-1)}`)
    const ids = [await b.create(names[0], poolOf(2)), await b.create(names[1], poolOf(2))]
    await b.stopWorker()
    onTestFinished(b.startWorker)
    const { resources } = await (await connectionFor(await findAccount(database(), b.account.id))).list()
    const pools = names.map((name) => resources.find(({ cloudName }) => cloudName === name))
    const moved = move(...pools.map(({ nodes }) => nodes)).map((nodes, index) => ({ ...pools[index], nodes }))
    await (await listForLater())({ resources: [...resources.filter((each) => !pools.includes(each)), ...moved] })
    expect(await Promise.all(ids.map(async (id) => (await b.pool(id)).nodes.total))).toEqual(totals)
    expect(await Promise.all(ids.map(async (id) => (await b.nodes(id)).length))).toEqual(totals)
    await b.refresh()
    expect(await Promise.all(ids.map(async (id) => (await b.nodes(id)).length))).toEqual([2, 2])
  })

  it('drops a listing whose account was removed while it was read', async () => {
    const { id } = await b.connect({ ...b.world.account, name: 'leaving' })
    const store = await listForLater(id)
    await removeAccount(b.admin, id)
    await expect(store()).resolves.toBeUndefined()
  })

  it('remembers which addresses a departed node held', async () => {
    const id = await b.create('passing', poolOf(1))
    const [node] = await b.nodes(id)
    expect((await listNodes(b.admin, { q: node.privateIps[0] })).items).toMatchObject([{ id: node.id }])
    await b.remove(id)
    expect(await getNode(b.admin, node.id)).toMatchObject({
      health: 'unknown',
      addresses: [{ address: node.privateIps[0], heldUntil: expect.any(String) }],
    })
  })

  it.each(['name', 'health', 'zone'])('pages through every node once, by %s, in both directions', async (sort) => {
    for (const direction of ['asc', 'desc']) {
      const whole = await listNodes(b.admin, { sort, direction })
      const paged = []
      let cursor: string | undefined
      do {
        const page = await listNodes(b.admin, { sort, direction, limit: 4, cursor })
        paged.push(...page.items.map(({ id }) => id))
        cursor = page.nextCursor
      } while (cursor)
      expect(paged).toEqual(whole.items.map(({ id }) => id))
      expect(paged).toHaveLength(whole.total)
    }
  })

  it('counts from the resources just what it lists, under each filter, with and without stale rows', async () => {
    const [{ zone, resource, cluster }] = (await listNodes(b.admin)).items
    const filters = [{}, { zone }, { pool: resource.id }, { cluster: cluster.id }].flatMap((place) =>
      [undefined, 'healthy', 'unknown'].map((health) => ({ ...place, health })),
    )
    async function compareCounts() {
      for (const filter of filters) {
        const { items } = await listNodes(b.admin, filter)
        expect((await listNodes(b.admin, { ...filter, limit: 1 })).total, JSON.stringify(filter)).toBe(items.length)
      }
    }
    await b.stopWorker()
    await compareCounts()
    await (await listForLater())({ resources: [], gaps: ['A zone did not answer.'] })
    await compareCounts()
    await b.refresh()
    await b.startWorker()
  })

  it('shows each change in the very next overview', async () => {
    const healthy = async () => (await getOverview(b.admin)).nodes.healthy
    const before = await healthy()
    const id = await b.create('counted', poolOf(1))
    expect(await healthy()).toBe(before + (await b.nodes(id)).length)
    await b.stopWorker()
    await database().execute(sql`update accounts set fresh_until = null`)
    expect(await healthy()).toBe(0)
    await b.refresh()
    await b.startWorker()
    await b.remove(id)
    expect(await healthy()).toBe(before)
  })

  it('takes search text and cursors as text', async () => {
    for (const q of ['%', '_', "' or 1=1 --", '\\']) expect((await listNodes(b.admin, { q })).total).toBe(0)
    expect(await refused(listNodes(b.admin, { q: 'a\0' }))).toMatchObject({ code: 'invalid' })
    expect(await refused(listNodes(b.admin, { cursor: 'WyJhIiwiYiJd' }))).toMatchObject({
      problems: [{ path: 'cursor' }],
    })
  })
})
