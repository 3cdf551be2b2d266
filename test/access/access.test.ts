import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { desc, sql } from 'drizzle-orm'
import { encode } from 'next-auth/jwt'
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest'
import { dispatch } from '@/app/api/v1/_rest/dispatch'
import { routes } from '@/app/api/v1/_routes'
import { database } from '@/db/client'
import { audit } from '@/db/schema'
import { setGuardRails } from '@/lib/services/guard-rails/set'
import { ROOT } from '../scratch'
import { DOORS, type Door, type Given, OPEN_ACTIONS } from './doors'
import { openWorld, type Person, WHO, type Who, type World } from './world'

const ORIGIN = 'http://nodeyard.test'
const browser = vi.hoisted(() => ({ cookie: undefined as string | undefined }))

// Next supplies these within a request. Everything behind them is real, the cookie's encryption included.
vi.mock('next/headers', () => ({
  cookies: async () => ({ get: () => browser.cookie && { value: browser.cookie } }),
  headers: async () => new Headers({ origin: ORIGIN, host: new URL(ORIGIN).host }),
}))

const sources = ['app', 'components', 'lib'].flatMap((folder) =>
  readdirSync(path.join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => path.join(folder, file)),
)
const actionFiles = sources.filter((file) => /['"]use server['"]/.test(readFileSync(path.join(ROOT, file), 'utf8')))
const actions = Object.assign({}, ...(await Promise.all(actionFiles.map((file) => import(path.join(ROOT, file))))))

let world: World
beforeAll(async () => {
  process.env.NEXTAUTH_SECRET = 'a secret for the cookies of tests'
  world = await openWorld()
})
afterAll(() => Promise.all([world.b.close(), world.receiver.stop()]))

const callers = {
  async route(door: Door, { id, body, query }: Given, person?: Person) {
    const [method, pattern] = door.route.split(' ')
    const route = pattern.replace('{id}', id)
    browser.cookie = undefined
    const headers = person ? { authorization: `Bearer ${person.token}` } : {}
    const request = new Request(`${ORIGIN}/api/v1${route}?${new URLSearchParams(query)}`, {
      method,
      headers,
      body: JSON.stringify(body),
    })
    const response = await dispatch(routes, request, route.split('/').slice(1))
    const text = await response.text()
    return { ended: response.ok ? 'ok' : JSON.parse(text).code, text }
  },
  async action(door: Door, given: Given, person?: Person) {
    browser.cookie =
      person && (await encode({ token: { sessionId: person.session }, secret: process.env.NEXTAUTH_SECRET }))
    const outcome = await actions[door.action](
      ...(door.args?.(given) ?? [given.id, given.body].filter((item) => item !== undefined)),
    )
    return { ended: outcome.ok ? 'ok' : outcome.refusal.code, text: JSON.stringify(outcome) }
  },
}

function refusalFor({ needs, except }: Door, who: Who): string | undefined {
  if (except?.[who]) return except[who]
  if (who === 'nobody') return 'unauthenticated'
  if (needs === 'sign-in') return undefined
  if (needs === 'server-admin') return who === 'admin' ? undefined : 'forbidden'
  if (who === 'outsider') return 'not-found'
  return WHO.indexOf(who) >= WHO.indexOf(needs) ? undefined : 'forbidden'
}

/** What is no change: a plan that nobody has applied, and the bookkeeping of reads and of password attempts. */
const UNAUDITED_TABLES = [
  'audit',
  'plans',
  'rollouts',
  'rollout_items',
  'secrets',
  'attempts',
  'worker_heartbeats',
  'request_budgets',
  // A plan renews an old price list in the background, at a moment of its own.
  'price_lists',
]
const UNAUDITED_COLUMNS = '{listed_at,listed_order,fresh_until,used_at,observed_order,digest,prices_version}'

async function snapshot() {
  const tables = (await database().execute(sql`select tablename from pg_tables where schemaname = 'public' order by 1`))
    .rows
  const parts = tables
    .filter(({ tablename }) => !UNAUDITED_TABLES.includes(tablename))
    .map(({ tablename }) => `select (to_jsonb(t) - '${UNAUDITED_COLUMNS}'::text[])::text as line from ${tablename} t`)
  const { rows } = await database().execute(
    sql.raw(`select md5(string_agg(line, '' order by line)) from (${parts.join(' union all ')}) lines`),
  )
  return { state: rows[0].md5, latest: await database().select().from(audit).orderBy(desc(audit.id)).limit(5) }
}

it('knows every REST route and every server action', () => {
  const known = (key: 'route' | 'action') => [...new Set(DOORS.flatMap((door) => door[key] ?? []))]
  expect(known('route').sort()).toEqual(routes.map(({ method, path }) => `${method} ${path}`).sort())
  expect([...known('action'), ...OPEN_ACTIONS].sort()).toEqual(Object.keys(actions).sort())
  expect(actionFiles.filter((file) => !file.startsWith('app/_actions/'))).toEqual([])
  const handlers = sources
    .filter((file) => /^app(\/[^_/][^/]*)+\/route\.ts$/.test(file))
    .map(path.dirname)
    .sort()
  expect(handlers).toEqual(['app/api/auth/[...nextauth]', 'app/api/health', 'app/api/v1/[...path]'])
})

describe.each(['route', 'action'] as const)('each %s', (way) => {
  const doors = DOORS.filter((door) => door[way]).map((door) => [door[way], door.needs, door] as const)

  it.each(doors)(
    '%s needs %s, tells an outsider nothing, and audits what it changes or refuses',
    async (_name, _needs, door) => {
      await setGuardRails(world.b.admin, world.account.id, { requiresApproval: false })
      const writes = await world.b.watchWrites()
      for (const who of WHO) {
        const person = world.people[who]
        await world.cancelAll()
        const { id, body, query } = (await door.given?.(world, person ?? world.people.viewer)) ?? {}
        if (person) person.session = await world.newSession(person.id)
        const before = await snapshot()
        const { ended, text } = await callers[way](door, { id, body, query }, person)
        const after = await snapshot()

        const refusal = refusalFor(door, who)
        const audited = after.latest
          .filter(({ id, actor }) => id > before.latest[0].id && actor === person?.email)
          .map(({ outcome }) => outcome)
        expect(ended, `as ${who}: ${text}`).toBe(refusal ?? door.ends ?? 'ok')
        if (refusal) expect(after.state, `changed by ${who}`).toBe(before.state)
        if (refusal === 'forbidden') expect(audited, `as ${who}`).toEqual(['refused'])
        if (after.state !== before.state) expect(audited, `as ${who}`).toContain('done')
        if (!refusal) expect(audited, `as ${who}`).not.toContain('refused')
        const asked = JSON.stringify([id, body, query])
        if (who === 'outsider')
          expect(world.hidden.filter((word) => text.includes(word) && !asked.includes(word))).toEqual([])
      }
      expect(await writes()).toEqual([])
    },
  )
})

it('finds, counts and audits nothing of an account for its outsider, even by name', async () => {
  const filters = [
    {},
    { account: world.account.name },
    { q: 'hidden' },
    { q: world.node.privateIps[0] },
    { pool: world.pool },
    { resource: world.pool },
  ]
  const found = async (person: Person, list: string, query) =>
    JSON.parse((await callers.route({ route: `GET /${list}` }, { query }, person)).text).total
  for (const list of ['pools', 'nodes', 'operations', 'leftovers']) {
    expect(await found(world.people.viewer, list, {}), list).toBeGreaterThan(0)
    const taken = routes.find(({ method, path }) => method === 'GET' && path === `/${list}`).query.shape
    const applicable = filters.filter((query) => Object.keys(query).every((key) => key in taken))
    expect(applicable.length, list).toBeGreaterThan(2)
    for (const query of applicable) expect(await found(world.people.outsider, list, query), list).toBe(0)
  }
  for (const query of [{ account: world.account.name }, { target: world.pool }, { q: 'hidden' }]) {
    expect([
      (await found(world.people.viewer, 'audit', query)) > 0,
      await found(world.people.outsider, 'audit', query),
    ]).toEqual([true, 0])
  }
})

it('pages every list by limit and cursor, however short', async () => {
  const lists = routes
    .filter(({ answers, path }) => answers?.shape?.nextCursor && !path.includes('{id}'))
    .map(({ path }) => path)
  let paged = 0
  for (const list of lists) {
    const get = async (query) =>
      JSON.parse((await callers.route({ route: `GET ${list}` }, { query }, world.people.admin)).text)
    const [whole, first] = [await get({}), await get({ limit: 1 })]
    expect(first.items, list).toEqual(whole.items.slice(0, 1))
    if (whole.total < 2) continue
    expect((await get({ limit: 1, cursor: first.nextCursor })).items, list).toEqual([whole.items[1]])
    paged += 1
  }
  expect(paged).toBeGreaterThan(8)
})
