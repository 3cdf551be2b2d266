import { afterAll, beforeAll, expect, it } from 'vitest'
import { drainNodes } from '@/lib/engine/kubernetes/node-steps'
import { sumsOf } from '@/lib/engine/kubernetes/sums'
import { connectSandboxAccounts } from '@/lib/services/accounts/connect-sandbox'
import { listPods } from '@/lib/services/capacity/pods'
import { listNodes } from '@/lib/services/nodes/list'
import { getOverview } from '@/lib/services/overview/get'
import { planEdit } from '@/lib/services/plans/edit'
import { planScale } from '@/lib/services/plans/scale'
import { planVerb } from '@/lib/services/plans/verb'
import { adoptResource } from '@/lib/services/resources/adopt'
import { listResources } from '@/lib/services/resources/list'
import { poolsOf } from '@/lib/store/inventory/capacity'
import { type Sandbox, startSandbox } from '@/sandbox/sandbox'
import { type Stack, startStack } from '../stack'
import { eventually } from './world'

let stack: Stack
let sandbox: Sandbox
const resources = async (query: object) => (await listResources(stack.admin, query)).items
const nodes = async (query: object) => (await listNodes(stack.admin, { ...query, limit: 1000 })).items

beforeAll(async () => {
  delete process.env.NODEYARD_KUBERNETES_LOOPBACK
  ;[stack, sandbox] = await Promise.all([startStack(), startSandbox({ operationMs: 60, kubernetes: true })])
  await connectSandboxAccounts(Object.values(sandbox.emulators).map(({ account }) => account))
}, 120_000)
afterAll(async () => {
  await stack?.stop()
  await sandbox?.close()
})

it('shows a company with every machine in Kubernetes, one pool full with pods pending, and one idle', async () => {
  await eventually(async () => (await resources({})).filter(({ usage }) => !usage).map(({ name }) => name)).toEqual([])
  expect((await nodes({})).filter(({ capacity }) => !capacity)).toEqual([])
  const pending = (await getOverview(stack.admin)).concerns.filter(({ title }) => title.includes('pending'))
  expect(pending).toMatchObject([
    { title: expect.stringMatching(/^shop: 12 pods pending .*: not enough CPU; storefront has a fixed size$/) },
  ])
  const byCpu = await resources({ category: 'pool', sort: 'cpu' })
  expect([byCpu[0].name, byCpu.at(-1).name]).toEqual(['storefront', 'notebooks'])
  expect(sandbox.calls.list().filter(({ write }) => write)).toEqual([])
})

it.each(['gke', 'tke', 'ack', 'yandex'])('drains a node on %s, and follows the pool as it grows', async (provider) => {
  const [cluster] = await resources({ account: `sandbox-${provider}`, category: 'cluster', name: 'demo' })
  const [{ id, resource: pool }] = await nodes({ cluster: cluster.id })
  await adoptResource(stack.admin, pool.id)
  const plan = await planVerb(stack.admin, pool.id, { verb: 'drain', nodes: [id] })
  expect([plan.confirmations, JSON.stringify(plan.consequences)]).toEqual([
    [],
    expect.stringContaining('will fit on the 2'),
  ])
  await stack.succeed(plan)
  expect((await listPods(stack.admin, id)).items.map(({ owner }) => owner.split('/')[0])).toEqual([
    'DaemonSet',
    'DaemonSet',
  ])

  await stack.succeed(await planScale(stack.admin, pool.id, { total: 6 }))
  await eventually(async () => (await resources({ cluster: cluster.id }))[0]).toMatchObject({
    nodes: { healthy: 6 },
    capacity: { pods: { requested: 6 * 2 + 6 } },
  })
})

it('drains a machine that was attached to an ACK pool before it detaches it', async () => {
  const [cluster] = await resources({ account: 'sandbox-ack', category: 'cluster', name: 'demo' })
  const [pool] = await resources({ cluster: cluster.id, category: 'pool' })
  await adoptResource(stack.admin, pool.id)
  await stack.succeed(await planEdit(stack.admin, pool.id, { spec: { instances: ['i-spare'] } }))
  const { name } = (await nodes({ pool: pool.id })).find(({ cloudId }) => cloudId === 'i-spare')
  const plan = await planEdit(stack.admin, pool.id, { spec: { instances: [] } })
  expect(plan.steps.map(({ title }) => title)).toEqual([`Drain ${name}`, `Detach ${name}`])
  expect(plan.confirmations).toEqual([`destroy:${pool.name}`])
  await stack.succeed(plan)
  expect(sandbox.emulators.ack.controls.inspectMachine({ id: 'i-spare' })).toMatchObject({ isAttached: false })
})

it('does not call a pool drained while the list of its nodes may lack some', async () => {
  const [cluster] = await resources({ account: 'sandbox-ack', category: 'cluster', name: 'demo' })
  const read = async () => ({ nodes: [], mayLackNodes: true })
  const drain = drainNodes({ kinds: { pool: { read } } })
  const context = { input: { clusterId: cluster.id, losablePods: [] }, ref: { kind: 'pool', cloudName: 'web' } }
  await expect(drain.start(context)).rejects.toMatchObject({ type: 'busy' })
})

it.each([
  ['gke', 'cloud.google.com/gke-nodepool'],
  ['tke', 'tke.cloud.tencent.com/nodepool-id'],
  ['ack', 'alibabacloud.com/nodepool-id'],
  ['yandex', 'yandex.cloud/node-group-id'],
])(
  'knows that an empty pool on %s would take pods that select it by the labels of its platform',
  async (provider, key) => {
    const [cluster] = await resources({ account: `sandbox-${provider}`, category: 'cluster', name: 'demo' })
    const [{ zone, resource }] = await nodes({ cluster: cluster.id })
    const [pool] = await resources({ cluster: cluster.id, category: 'pool', name: resource.name })
    await stack.succeed(await planScale(stack.admin, pool.id, { total: 0 }))
    const roster = { clusterId: cluster.id, members: [], pools: await poolsOf(cluster.id) }
    const takersFor = (nodeSelector) => {
      const demand = {
        requests: { cpu: 100, memory: 0, pods: 1, gpus: 0 },
        resourceNames: [],
        nodeSelector,
        terms: null,
        tolerations: [],
      }
      const pods = { loads: new Map(), pending: new Map([['p', { name: 'p', since: '', message: '', demand }]]) }
      return sumsOf(roster, { nodes: new Map(), usages: new Map(), pods }).pendingCauses[0].takers.map(
        ({ poolId }) => poolId,
      )
    }
    const own = provider === 'gke' ? pool.cloudName : pool.cloudId
    const inZone = ['gke', 'yandex'].includes(provider) ? { 'topology.kubernetes.io/zone': zone } : {}
    expect(takersFor({ [key]: own, 'kubernetes.io/arch': 'amd64', ...inZone })).toEqual([pool.id])
    expect(takersFor({ [key]: 'another' })).toEqual([])
  },
)
