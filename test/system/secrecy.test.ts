import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { gunzipSync } from 'node:zlib'
import { request } from '@playwright/test'
import { expect, it, onTestFinished } from 'vitest'
import { EXPORT_FORMATS } from '@/lib/core/formats'
import { secretsIn } from '@/lib/core/secrets'
import { shapeOf } from '@/lib/core/shape'
import { providerOf } from '@/lib/providers/specs'
import { markersOf } from '../conformance/markers'
import { ADMIN, startSandboxProcess } from '../server'
import { begin, folderForThisTest, forThisTest, gkePool, serve, settled } from './support'

const PASSWORD = 'Marker-7f3a9c-Qx1'
const machine = { cluster_id: 'demo', password: PASSWORD }
const FILES = {
  CreateNodePool: gkePool('secretive'),
  CreateClusterInstances: {
    kind: 'tke-instance',
    name: 'secretive',
    account: 'sandbox-tke',
    spec: {
      ...machine,
      zone_id: 'ap-guangzhou-4',
      subnet_id: 'subnet-demo0004',
      instance_type: 'S5.MEDIUM4',
      sg_id: 'sg-demo0001',
      bandwidth: 1,
      bandwidth_type: 'TRAFFIC_POSTPAID_BY_HOUR',
      root_size: 50,
      storage_size: 0,
    },
  },
  CreateClusterNodePool: {
    kind: 'ack-node-pool',
    name: 'secretive',
    account: 'sandbox-ack',
    spec: { ...machine, instance_types: ['ecs.g7.xlarge'], desired_size: 1 },
  },
}

const LISTS = ['accounts', 'clusters', 'pools', 'nodes', 'operations', 'audit']
const PAGES = ['', 'create', 'import', 'alerts', 'team', 'profile', ...LISTS]
const ROUTES = ['overview', 'metrics', 'audit.csv', 'nodes.csv', 'ansible-inventory', ...LISTS]

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))

it('lets no cloud key or node password into a page, reply, export, log, backup or database file', async () => {
  const sandbox = await forThisTest(startSandboxProcess({ operationMs: 50 }))
  const server = await serve({ sandbox, env: { NODEYARD_LOG_LEVEL: 'trace' } })
  const { api } = server
  const keys = (await sandbox.admin('GET', '/accounts')).flatMap(({ provider, settings }) =>
    secretsIn(shapeOf(providerOf(provider).account), settings),
  )
  expect(keys.length).toBeGreaterThanOrEqual(4)
  const markers = [...keys, PASSWORD, ADMIN.password, ADMIN.token].flatMap(markersOf)

  const addresses = [
    ...PAGES.map((page) => `/${page}`),
    ...ROUTES.map((route) => `/api/v1/${route}`),
    ...EXPORT_FORMATS.map((format) => `/api/v1/exports?format=${format}`),
  ]
  for (const { id } of (await api('GET', '/accounts')).body.items)
    addresses.push(`/accounts/${id}`, `/accounts/${id}/edit`, `/api/v1/accounts/${id}`)
  for (const [action, file] of Object.entries(FILES)) {
    // The cloud's refusal repeats the request.
    await sandbox.admin('POST', '/faults', { action, fault: 'invalid' })
    const [failed, done] = [await settled(api, await begin(api, file)), await settled(api, await begin(api, file))]
    expect([failed.state, done.state]).toEqual(['failed', 'succeeded'])
    const shown = [failed, done].flatMap(({ id, planId }) => [`/operations/${id}`, `/plans/${planId}`])
    shown.push(`/pools/${done.resource.id}`)
    addresses.push(...shown, ...shown.map((page) => `/api/v1${page}`))
    addresses.push(`/pools/${done.resource.id}/edit`, `/api/v1/plans/${done.planId}/export`)
  }

  const browser = await request.newContext({ baseURL: server.url, timeout: 0 })
  onTestFinished(() => browser.dispose())
  const { csrfToken } = await (await browser.get('/api/auth/csrf')).json()
  const { email, password } = ADMIN
  await browser.post('/api/auth/callback/credentials', { form: { csrfToken, email, password, json: 'true' } })
  const places = new Map<string, Buffer>()
  for (const address of addresses) {
    const response = await browser.get(address, { maxRedirects: 0 })
    expect(response.status(), address).toBe(200)
    places.set(address, await response.body())
  }

  const backup = path.join(folderForThisTest(), 'backup')
  expect(await server.cli(['backup', backup, '--data-dir', server.dataDir])).toMatchObject({ status: 0 })
  places.set('backup', gunzipSync(readFileSync(backup)))
  const { stdout, stderr } = await server.process.stop()
  places.set('log', Buffer.from(stdout + stderr))
  const stored = filesIn(path.join(server.dataDir, 'database'))
  const holds = (texts: string[]) => (content: Buffer) => texts.some((text) => content.includes(text))

  // What is no secret is found in the same way.
  for (const place of ['/pools', '/api/v1/audit.csv', 'backup'])
    expect(places.get(place)?.includes('secretive'), place).toBe(true)
  expect(stored.some((file) => readFileSync(file).includes('secretive'))).toBe(true)
  expect([...places].filter(([, content]) => holds(markers)(content)).map(([place]) => place)).toEqual([])
  expect(stored.filter((file) => holds(markers)(readFileSync(file)))).toEqual([])
}, 300_000)
