import { eq } from 'drizzle-orm'
import fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { closeDatabase, database } from '@/db/client'
import { accounts, addresses, nodes, resources } from '@/db/schema'
import { contains } from '@/lib/core/cidr'
import { HEALTHS } from '@/lib/core/observation'
import { parseSearch } from '@/lib/core/search-text'
import { kindOf } from '@/lib/providers/specs'
import { changeAccount } from '@/lib/store/changes'
import { markGone } from '@/lib/store/inventory/gone'
import { writeListing } from '@/lib/store/inventory/listing'
import { moveNodes } from '@/lib/store/inventory/nodes'
import { nextObservationOrder } from '@/lib/store/inventory/order'
import { DATABASE_KINDS, startDatabase, type TestDatabase } from '@/test/database'
import { accountScope } from '../accounts/internal'
import type { Caller } from '../caller'
import { allResources } from '../resources/all'
import { listResources } from '../resources/list'
import { listNodes, listNodesCountedIfAsked } from './list'
import { COUNT_CAP } from './views'

const admin: Caller = { id: '', email: '', isAdmin: true, grants: {}, via: { type: 'session', id: '' } }

const BROAD = ['work', 'WORKERS-', 's-1', '-', '7', 'zq', 'team=blue', '10.0.0.0/8', '10.1.0.0/16', '10.1', '0.0.0.0/0']
const NARROW = ['rs-1-3', 'é', 'work_', 'slot=3', '10.1.0.64/26', '10.1.0.7', '2001:db8::/32']

/** A later `round` loses nodes, gains some, and gives others new addresses. */
function pool(stem: string, size: number, network: string, team: string, round: number) {
  const members = Array.from({ length: size }, (_, index) => index + 7 * round).map((number) => ({
    cloudId: stem === 'db' && number === 9 ? 'work' : `${stem}/${number}`,
    name: stem === 'mixed' ? `${['Net', 'xwo', 'netWORK'][number % 3]}${number}` : `${stem}-${(number * 7919) % 1000}`,
    zone: ['a', 'b', null][number % 3],
    state: 'READY',
    health: HEALTHS[(number * number + round) % HEALTHS.length],
    healthSource: 'provider',
    reason: null,
    privateIps:
      stem === 'mixed' && number % 4 === 0
        ? [`2001:db8::${number}`]
        : [`${stem === 'db' && round === 0 ? '10.1' : network}.${number >> 8}.${number & 255}`],
    publicIps: stem === 'café' && number % 2 === 0 ? [`10.1.9.${number}`] : [],
    machineType: null,
    labels: { slot: String(number % 5), ...(stem === 'mixed' && number % 2 === 0 && { team: 'blue' }) },
  }))
  const place = { scope: '', cloudName: stem, cloudId: stem, clusterId: 'cluster', location: null }
  const state = { state: 'RUNNING', phase: 'ready', reason: null, wantedNodes: size }
  return { kind: 'yandex-node-group', ...place, ...state, spec: { node_labels: { team } }, nodes: members }
}

function fleet(round: number) {
  const cluster = { ...pool('cluster', 0, '', '', 0), kind: 'yandex-cluster', clusterId: null, spec: {} }
  return [
    [cluster, pool('workers-1', 300, '10.1', 'blue', round), pool('db', 30, '192.168', 'red', round)],
    [
      cluster,
      pool('Workers-2', 40, '10.2', 'blue', round),
      pool('mixed', 60, '10.1', 'red', round),
      pool('café', 20, '172.16', 'red', round),
      { ...pool('ners', 30, '172.17', 'red', round), clusterId: null },
    ],
  ]
}

/** What a list must hold, worked out from every row. */
async function readPlainly() {
  const [rows, held, owners, all] = await Promise.all([
    database().select().from(nodes).orderBy(nodes.name, nodes.id),
    database().select().from(addresses),
    database().select().from(resources),
    database().select().from(accounts),
  ])
  const known = rows.map((row) => {
    const owner = owners.find(({ id }) => id === row.resourceId)
    const account = all.find(({ id }) => id === row.accountId)
    const health = owner.staleSince || !account.freshUntil ? 'unknown' : row.health
    return { ...row, health, account: account.name, held: held.filter(({ nodeId }) => nodeId === row.id) }
  })
  return ({ q, health, account, zone, departed, sort, direction }) => {
    const { text, label, range } = q ? parseSearch(q) : ({} as never)
    const presentOnly = !q || departed === 'false' || health
    const isIn = (address: string) =>
      range.includes(':') ? address.includes(':') : !address.includes(':') && contains(range, `${address}/32`)
    const found = known.flatMap((node) => {
      const holdings = node.held.filter((each) => range && isIn(each.address) && !(presentOnly && each.heldUntil))
      const isNamed = text && (node.name.toLowerCase().includes(text.toLowerCase()) || node.cloudId === text)
      const matches = !q || isNamed || holdings.length > 0 || (label && node.labels[label.key] === label.value)
      const passes = Object.entries({ health, account, zone }).every(([key, value]) => !value || node[key] === value)
      if (!matches || !passes || (presentOnly && node.goneAt)) return []
      const isPast = range && !text ? holdings.every(({ heldUntil }) => heldUntil) : node.goneAt !== null
      const key = { name: '', health: HEALTHS.indexOf(node.health), zone: node.zone ?? '' }[sort]
      return { id: node.id, key: `${Number(isPast)}${key}` }
    })
    const ids = found.sort((a, b) => a.key.localeCompare(b.key)).map(({ id }) => id)
    return direction === 'asc' ? ids : ids.reverse()
  }
}

const sometimes = <Value>(...values: Value[]) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 })
const options = fc.record({
  sort: fc.constantFrom('name', 'health', 'zone'),
  direction: fc.constantFrom('asc', 'desc'),
  limit: fc.integer({ min: 3, max: 330 }),
  filter: fc.oneof(
    fc.constant({}),
    fc.record({ health: sometimes('healthy', 'unknown'), account: sometimes('one', 'two') }),
    fc.record({ zone: sometimes('a'), departed: sometimes('false') }),
  ),
})

describe.each(DATABASE_KINDS)('lists of nodes on %s', (kind) => {
  let server: TestDatabase
  let both: (typeof accounts.$inferSelect)[]

  async function observe(index: number, listed: object[], gaps: string[] = []) {
    const order = await nextObservationOrder()
    await writeListing({ account: both[index], listing: { resources: listed, gaps } as never, order, kindOf })
  }

  async function expectPlainResults(seed: number) {
    const expected = await readPlainly()
    const texts = [undefined, undefined, undefined, ...BROAD, ...BROAD, ...NARROW]
    for (const [index, { filter, ...rest }] of fc.sample(options, { seed, numRuns: texts.length }).entries()) {
      const query = { ...filter, ...rest, q: texts[index] } as never
      const [ids, listed] = [expected(query), []]
      let cursor: string | undefined
      for (let pages = 0; pages === 0 || (cursor && pages < 3); pages += 1) {
        const page = await listNodes(admin, { ...(query as object), cursor })
        expect(page.total, JSON.stringify(query)).toBe(ids.length)
        listed.push(...page.items.map(({ id }) => id))
        cursor = page.nextCursor
      }
      expect(listed, JSON.stringify(query)).toEqual(ids.slice(0, 3 * rest.limit))
    }
    const byId = (views: readonly { id: string }[]) => Object.fromEntries(views.map((view) => [view.id, view]))
    expect(byId(await allResources(admin, await accountScope(admin)))).toEqual(byId((await listResources(admin)).items))
  }

  beforeAll(async () => {
    server = await startDatabase(kind)
    process.env.DATABASE_URL = server.url
    const fresh = { provider: 'yandex', settings: {}, listedAt: new Date(), freshUntil: new Date('2999-01-01') }
    both = await database()
      .insert(accounts)
      .values(['one', 'two'].map((name) => ({ ...fresh, name })))
      .returning()
    for (const round of [0, 1]) for (const [index, listed] of fleet(round).entries()) await observe(index, listed)
  })
  afterAll(() => closeDatabase().then(server.stop))

  it('are what a plain reading of every row gives', async () => {
    await expectPlainResults(1)
  })

  it('keep to their filters when a search is a whole id', async () => {
    expect((await listNodes(admin, { q: 'db/20', account: 'two' })).items).toEqual([])
    expect((await listNodes(admin, { q: 'workers-1-919', departed: 'false' })).items).toEqual([])
    expect((await listNodes(admin, { q: 'workers-1-919' })).total).toBe(1)
  })

  it('have no total, and the same nodes, when none is asked for', async () => {
    const counted = await listNodesCountedIfAsked(admin, { q: 'work' })
    expect(await listNodesCountedIfAsked(admin, { q: 'work', count: 'false' })).toEqual({ ...counted, total: null })
  })

  it('stay so when a listing misses a pool, gives a node twice, and finds one in another pool', async () => {
    const [cluster, workers, mixed, ...others] = fleet(1)[1]
    await observe(
      1,
      [cluster, { ...mixed, nodes: [...mixed.nodes, mixed.nodes[0], workers.nodes[0]] }, ...others],
      ['gap'],
    )
    await expectPlainResults(2)
  })

  it('stay so when an account is stale, and a pool has taken over the nodes of another', async () => {
    const idOf = async (name: string) => (await listResources(admin, { name })).items[0].id
    const [from, to] = [await idOf('café'), await idOf('Workers-2')]
    await database().update(accounts).set({ freshUntil: null }).where(eq(accounts.name, 'one'))
    await changeAccount(both[1].id, async (tx) => {
      await moveNodes(tx, from, to)
      await markGone(tx, [from], 0)
    })
    await expectPlainResults(3)
  })

  it('stop counting a broad search at the cap, but only when asked to', async () => {
    await observe(0, [...fleet(1)[0], pool('huge', COUNT_CAP + 5, '10.9', 'green', 0)])
    const totalOf = async (query: object) => {
      const { total, isTotalCapped } = await listNodes(admin, query)
      return [total, isTotalCapped]
    }
    expect(await totalOf({ q: 'huge' })).toEqual([COUNT_CAP + 5, undefined])
    expect(await totalOf({ q: 'huge', count: 'capped' })).toEqual([COUNT_CAP, true])
    expect(await totalOf({ q: 'team=blue', count: 'capped' })).toEqual(await totalOf({ q: 'team=blue' }))
    expect(await totalOf({ count: 'capped' })).toEqual(await totalOf({}))
  })
})
