import { afterAll, beforeAll, expect, test } from 'vitest'
import { formatsOf } from '@/lib/core/formats'
import { kindOf } from '@/lib/providers/specs'
import { startSandbox } from '@/sandbox/sandbox'
import { refused, type Stack, startStack } from '@/test/stack'
import { exportResources } from '../exports/resources'
import { adoptResource } from '../resources/adopt'
import { listResources } from '../resources/list'
import { planImport } from './plan'
import { readImport } from './read'

let stack: Stack
let sandbox: Awaited<ReturnType<typeof startSandbox>>
const accountIds: Record<string, string> = {}
const ask = async (route: string) => (await fetch(`${sandbox.url}/_sandbox/${route}`)).json()
const writes = async () => (await ask('calls')).filter(({ write }) => write)
const pasted = (text: string) => ({ files: [{ path: 'pasted', text }] })
const pool = (name: string, body: string) =>
  pasted(`resource "google_container_node_pool" "a" {\n name = "${name}"\n cluster = "demo"\n${body}\n}`)

beforeAll(async () => {
  ;[stack, sandbox] = await Promise.all([startStack(), startSandbox({ operationMs: 20 })])
  for (const account of await ask('accounts')) accountIds[account.name] = (await stack.connect(account)).id
})
afterAll(async () => {
  await stack.stop()
  await sandbox.close()
})

test('every export of every resource in the sandbox reads back as that resource, unchanged and with no write', async () => {
  const { items } = await listResources(stack.admin, { limit: 1000 })
  expect(new Set(items.map(({ account }) => account))).toEqual(new Set(Object.keys(accountIds)))
  for (const { id, kind, name } of items) {
    for (const format of formatsOf(kindOf(kind))) {
      const { text, fileName } = await exportResources(stack.admin, { format, ids: id })
      const { drafts } = await readImport(stack.admin, { files: [{ path: fileName, text }] })
      const [{ existing, problems }] = drafts
      const changes = existing?.changes.filter(({ path }) => path !== 'delete_keep_instance')
      const blocking = problems.filter(({ severity }) => severity !== 'warning')
      expect
        .soft({ name, format, id: existing?.id, changes, blocking })
        .toEqual({ name, format, id, changes: [], blocking: [] })
    }
  }
  expect(await writes()).toEqual([])
})

test('shows the difference from a pool that exists, and plans it once that is adopted', async () => {
  const files = pool('default-pool', 'initial_node_count = 3\n node_config { labels = { tier = "web" } }')
  const [draft] = (await readImport(stack.admin, files)).drafts
  expect(draft.existing).toMatchObject({
    managed: false,
    changes: expect.arrayContaining([expect.objectContaining({ path: 'nodeConfig.labels', after: { tier: 'web' } })]),
  })
  expect(await refused(planImport(stack.admin, { ...files, key: draft.key }))).toMatchObject({ code: 'not-adopted' })
  await adoptResource(stack.admin, draft.existing.id)
  expect(await planImport(stack.admin, { ...files, key: draft.key })).toMatchObject({
    action: 'update',
    changes: draft.existing.changes,
  })
  expect(await writes()).toEqual([])
})

test('ignore_changes counts when creating, and no longer afterwards', async () => {
  const plan = async (size: number) => {
    const files = pool('ignoring', `node_count = ${size}\n lifecycle { ignore_changes = [node_count] }`)
    return planImport(stack.admin, { ...files, key: (await readImport(stack.admin, files)).drafts[0].key })
  }
  const first = await plan(2)
  expect(first).toMatchObject({ action: 'create', nodes: { after: 6 } })
  await stack.succeed(first)
  expect(await plan(5)).toMatchObject({ action: 'none' })
})

test('a question blocks the plan until it is answered', async () => {
  const files = pool('asked', 'node_count = var.size')
  const [{ key }] = (await readImport(stack.admin, files)).drafts
  expect(await refused(planImport(stack.admin, { ...files, key }))).toMatchObject({
    problems: [{ severity: 'question', path: 'nodeCount' }],
  })
  expect(await planImport(stack.admin, { ...files, key, variables: { size: '0' } })).toMatchObject({
    spec: { nodeCount: 0 },
  })
})

test('a literal password is sealed, and is in no reply and no table', async () => {
  const files = pasted(`resource "alicloud_cs_kubernetes_node_pool" "a" {
    node_pool_name = "sealed"
    cluster_id     = "demo"
    instance_types = ["ecs.g7.xlarge"]
    password       = "Marker-12345"
  }`)
  const reading = await readImport(stack.admin, files)
  const [{ key, spec }] = reading.drafts
  const plan = await planImport(stack.admin, { ...files, key, spec })
  expect([spec.password, plan.spec.password]).toEqual(['********', '********'])
  expect(JSON.stringify([reading, plan]) + (await stack.dump())).not.toContain('Marker')
})

test('asks which account, where the files name none of those that fit', async () => {
  const files = pasted('kind: gke-node-pool\nname: a\naccount: default\nspec: { cluster: demo }')
  const [{ key, problems }] = (await readImport(stack.admin, files)).drafts
  expect(problems).toMatchObject([{ severity: 'question', path: '$account', options: ['sandbox-gke'] }])
  const answers = [{ resource: key, path: '$account', value: 'sandbox-gke' }]
  expect((await readImport(stack.admin, { ...files, answers })).drafts).toMatchObject([
    { account: 'sandbox-gke', problems: [] },
  ])
})

test('one file that is not text does not hide the others', async () => {
  const { drafts, problems } = await readImport(stack.admin, {
    files: [...pool('fine', '').files, { path: 'b.tf', text: 'a\0b\0' }],
  })
  expect([drafts.length, problems]).toMatchObject([1, [{ file: 'b.tf', message: expect.stringContaining('UTF-16') }]])
})

test("keeps to the caller's accounts and role", async () => {
  const viewer = await stack.addPerson('viewer@example.com', { [accountIds['sandbox-ack']]: 'viewer' })
  const operator = await stack.addPerson('operator@example.com', { [accountIds['sandbox-ack']]: 'operator' })
  const [{ id }] = (await listResources(stack.admin, { account: 'sandbox-gke' })).items
  expect(await refused(readImport(viewer, pool('default-pool', '')))).toMatchObject({ code: 'forbidden' })
  expect((await readImport(operator, pool('default-pool', ''))).drafts).toMatchObject([
    { account: null, existing: null },
  ])
  for (const query of [{ ids: id }, { cluster: id }, { account: 'sandbox-gke' }]) {
    expect(await refused(exportResources(viewer, query))).toMatchObject({ code: 'not-found' })
  }
  const { text } = await exportResources(viewer, {})
  expect(new Set(text.match(/^account: .*/gm))).toEqual(new Set(['account: sandbox-ack']))
})
