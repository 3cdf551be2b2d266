import { readFileSync } from 'node:fs'
import { eq, sql } from 'drizzle-orm'
import { describe, expect, it } from 'vitest'
import { database } from '@/db/client'
import { resources } from '@/db/schema'
import type { Spec } from '@/lib/core/json'
import { planRevert } from '@/lib/services/drift/revert'
import { setProtection } from '@/lib/services/guard-rails/protect'
import { setGuardRails } from '@/lib/services/guard-rails/set'
import { retryOperation } from '@/lib/services/operations/retry'
import { planDelete } from '@/lib/services/plans/delete'
import { planFromFile } from '@/lib/services/plans/from-file'
import { planScale } from '@/lib/services/plans/scale'
import { planVerb } from '@/lib/services/plans/verb'
import { adoptResource } from '@/lib/services/resources/adopt'
import { releaseResource } from '@/lib/services/resources/release'
import { createRollout } from '@/lib/services/rollouts/create'
import { sentences } from '@/test/conformance/bench'
import { ackBench, errorsOf } from '@/test/providers/ack/bench'
import { subject } from '@/test/providers/ack/subject'
import { poolKind } from './specs/pool'

const b = ackBench()
const ATTACH = 'AttachInstancesToNodePool'
const { desired_size: _size, ...unsized } = subject.spec(0)

const buy = (name: string, more = {}) => b.controls.buyMachine({ name, vswitch: 'vsw-demo-b', ...more })
const machine = (id: string) => b.controls.inspectMachine({ id })
const lastSent = (action: string) => b.sent.findLast((call) => call.action === action)
const stateOf = async (id: string) => {
  const { spec, drift, nodes } = await b.pool(id)
  return { instances: spec.instances, size: spec.desired_size, nodes: nodes.total, drift }
}

/** A pool with `own` machines of its own, and one attached. */
async function mixedPool(name: string, own: number) {
  const lent = buy(name)
  return { lent, id: await b.create(name, { ...subject.spec(own + 1), instances: [lent] }) }
}

it("prices a pool's own machines, and counts an attached one as neither bought, saved nor destroyed", async () => {
  const plain = (await b.plan('plain', subject.spec(2))).cost.after
  const { lent, id } = await mixedPool('priced', 2)
  expect(await b.pool(id)).toMatchObject({
    cost: { monthly: plain, unpricedNodes: 1 },
    unpriced: expect.stringContaining('Attached'),
  })

  const unchanged = { cost: { before: plain, after: plain, increase: 0 }, destroys: { nodes: 0 } }
  expect(await b.edit(id, { instances: [lent, buy('dearer')] })).toMatchObject(unchanged)
  expect(await b.edit(id, { instances: [] })).toMatchObject(unchanged)
  const nodes = [(await b.nodes(id)).find(({ cloudId }) => cloudId === lent).id]
  expect(await planVerb(b.admin, id, { verb: 'remove-node', nodes })).toMatchObject(unchanged)
  expect((await planVerb(b.admin, id, { verb: 'replace', nodes })).cost.increase).toBeCloseTo(plain / 2, 1)
  const files = [{ kind: subject.kind, name: 'priced', account: b.account.name, spec: { instances: [] } }]
  expect((await createRollout(b.admin, { files })).totals).toMatchObject({ nodesDestroyed: 0, nodesDetached: 1 })
  expect(await planDelete(b.admin, id)).toMatchObject({ cost: { before: plain, after: 0 }, destroys: { nodes: 2 } })
})

it('reverts an attachment that was made in the console by detaching the machine, which lives on', async () => {
  const { id, lent } = await mixedPool('drifted', 1)
  const applied = sql`(applied::jsonb - 'instances') || '{"desired_size": 1}'`
  await database().update(resources).set({ applied, digest: null }).where(eq(resources.id, id))
  await b.refresh()
  expect((await stateOf(id)).drift.map(({ path }) => path).sort()).toEqual(['desired_size', 'instances'])
  const plan = await planRevert(b.admin, id)
  expect(plan).toMatchObject({ steps: [{ title: expect.stringMatching(/^Detach/) }], destroys: { nodes: 0 } })
  await b.succeed(plan)
  expect(await stateOf(id)).toEqual({ instances: undefined, size: 1, nodes: 1, drift: [] })
  expect(machine(lent)).toMatchObject({ isAttached: false })
})

describe('attaching', () => {
  it('creates a pool of existing machines alone, and names each disk that it erases', async () => {
    const instances = [buy('bare'), buy('one', { dataDisks: 1 }), buy('two', { dataDisks: 2 })]
    const options = { format_disk: true, keep_instance_name: false, password: 'Lent-pass-77' }
    const spec = { ...unsized, instances, ...options }
    const plan = await b.plan('lent', spec)
    expect(plan).toMatchObject({ confirmations: ['destroy:lent'], destroys: { nodes: 0, disks: 5 } })
    expect(sentences(plan)).toContain(
      'the system disk of bare (i-bare), the system disk of one (i-one), the data disk d-one-1 of one (i-one), the system disk of two (i-two) and the last data disk of two (i-two), which is d-two-1 or d-two-2.',
    )
    const { id } = (await b.succeed(plan)).resource
    expect(lastSent('CreateClusterNodePool').body.scaling_group.desired_size).toBe(0)
    expect(lastSent(ATTACH).body).toEqual({ instances, ...options })
    expect(await stateOf(id)).toEqual({ instances, size: 3, nodes: 3, drift: [] })
    expect(await b.plan('lent', spec)).toMatchObject({ action: 'none' })
    expect(await b.dump()).not.toContain(options.password)
  })

  it('grows a pool by the machine, keeps its name and data disk, and answers to the guard rails', async () => {
    const id = await b.create('grown', subject.spec(2))
    const patch = { instances: [buy('extra', { dataDisks: 1 })] }
    await setProtection(b.admin, id, { protected: true })
    expect(await b.edit(id, patch)).toMatchObject({ refusalCode: 'protected' })
    await setProtection(b.admin, id, { protected: false })
    await setGuardRails(b.admin, b.account.id, { nodeCeiling: 1 })
    expect(await b.edit(id, patch)).toMatchObject({ refusalCode: 'ceiling' })
    await setGuardRails(b.admin, b.account.id, { nodeCeiling: null })

    const plan = await b.edit(id, patch)
    expect(plan).toMatchObject({ confirmations: ['destroy:grown'], destroys: { nodes: 0, disks: 1 } })
    const writes = await b.watchWrites()
    await b.succeed(plan)
    expect(await writes()).toEqual([ATTACH])
    expect(lastSent(ATTACH).body).toEqual({ ...patch, format_disk: false, keep_instance_name: true })
    expect(await stateOf(id)).toEqual({ ...patch, size: 3, nodes: 3, drift: [] })
  })

  it.each([
    [2, 1],
    [5, 0],
  ])('takes the size %i that is given with a machine for the total', async (size, destroyed) => {
    const name = `total-${size}`
    const id = await b.create(name, subject.spec(2))
    const spec = { ...subject.spec(size), instances: [buy(name)] }
    const plan = await b.plan(name, spec)
    expect(plan.destroys.nodes).toBe(destroyed)
    await b.succeed(plan)
    expect(await stateOf(id)).toEqual({ instances: spec.instances, size, nodes: size, drift: [] })
    expect(await b.plan(name, spec)).toMatchObject({ action: 'none' })
  })

  it('refuses machines that cannot join, and offers only those that can', async () => {
    const id = await b.create('choosy', subject.spec(0))
    const other = await b.createCluster('neighbour', {
      vswitch_ids: ['vsw-demo-c'],
      k8s_pod_cidr: '172.24.0.0/16',
      new_nat_gateway: false,
    })
    const { cloudId: cluster } = await b.pool(other)
    const taken = (await b.controls.inventory()).find(({ name }) => name === `worker-k8s-for-cs-${cluster}`).id
    const reasons = {
      'i-nowhere': 'The account has no machine i-nowhere in cn-hongkong.',
      [buy('far', { vswitch: 'vsw-shared-b' })]: 'i-far is in vpc-shared, and the cluster is in vpc-demo.',
      [buy('off', { isStopped: true })]: 'i-off is not running. Its state is Stopped.',
      [taken]: `${taken} is already a node of the cluster neighbour.`,
    }
    const instances = Object.keys(reasons)
    const refusal = { instances: Object.values(reasons).join(' ') }
    expect(await errorsOf(b.edit(id, { instances }))).toEqual(refusal)
    expect(await errorsOf(b.plan('unborn', { ...unsized, instances }))).toEqual(refusal)
    const scaled = { instances: ['i-spare'], scaling_config: { min_size: 0, max_size: 3 } }
    expect(await errorsOf(b.edit(id, scaled))).toEqual({ instances: expect.stringContaining('autoscaled') })
    const offered = await b.driver().catalog('attachable-machines', { cluster_id: 'demo' })
    expect(offered.map(({ value }) => value).filter((value) => [...instances, 'i-spare'].includes(value))).toEqual([
      'i-spare',
    ])
  })

  it('looks at the machine again before it writes', async () => {
    const id = await b.create('late', subject.spec(0))
    const plan = await b.edit(id, { instances: [buy('late')] })
    buy('late', { isStopped: true })
    const writes = await b.watchWrites()
    const operation = await b.run(plan)
    expect([operation.failure?.message, await writes()]).toEqual([expect.stringContaining('not running'), []])
    buy('late')
    await retryOperation(b.admin, operation.id)
    expect(await b.settled(operation.id)).toMatchObject({ state: 'succeeded' })
  })

  it.each(['lost-reply', 'lost-request', 'denied'])('swaps two machines once, with each write %s', async (fault) => {
    const { id, lent } = await mixedPool(fault, 1)
    const next = buy(`${fault}-next`)
    const plan = await b.edit(id, { instances: [next] })
    for (const action of ['RemoveNodePoolNodes', ATTACH]) await b.world.calls.fail({ action, fault })
    let operation = await b.run(plan)
    for (const _write of fault === 'denied' ? plan.steps : []) {
      expect(operation.failure?.type).toBe('denied')
      await retryOperation(b.admin, operation.id)
      operation = await b.settled(operation.id)
    }
    expect(operation.state).toBe('succeeded')
    expect([machine(lent).installs, machine(next).installs]).toEqual([1, 1])
    expect(await stateOf(id)).toEqual({ instances: [next], size: 2, nodes: 2, drift: [] })
  })

  it('does not install a machine again when its task failed after it had joined', async () => {
    const id = await b.create('twice', subject.spec(0))
    b.controls.failNextTask({ type: 'nodepool_attach_nodes' })
    const operation = await b.run(await b.edit(id, { instances: [buy('twice')] }))
    expect(operation.state).toBe('failed')
    await retryOperation(b.admin, operation.id)
    expect([(await b.settled(operation.id)).state, machine('i-twice').installs]).toEqual(['succeeded', 1])
  })
})

describe('an attached machine is never released', () => {
  it.each<[string, (id: string, node: string) => Promise<never>, number]>([
    ['emptied', (id) => b.edit(id, { instances: [] }), 1],
    ['removed', (id, node) => planVerb(b.admin, id, { verb: 'remove-node', nodes: [node] }), 1],
    ['replaced', (id, node) => planVerb(b.admin, id, { verb: 'replace', nodes: [node] }), 2],
    ['succeeded', (id) => b.edit(id, { instances: [], soc_enabled: true }), 1],
  ])('when it is %s', async (name, planOf, size) => {
    const { id, lent } = await mixedPool(name, 1)
    const node = (await b.nodes(id)).find(({ cloudId }) => cloudId === lent)
    const plan = await planOf(id, node.id)
    expect(sentences(plan)).toContain(`Takes 1 node out of the cluster: ${node.name}. The machine stays`)
    await b.succeed(plan)
    expect(await stateOf(id)).toEqual({ instances: undefined, size, nodes: size, drift: [] })
    expect(machine(lent)).toMatchObject({ installs: 1, isAttached: false })
  })

  it('when its pool is deleted, though that takes a retry', async () => {
    const { id, lent } = await mixedPool('doomed', 2)
    const plan = await planDelete(b.admin, id)
    expect(sentences(plan)).toMatch(/Destroys 2 nodes: .* Takes 1 node out of the cluster/)
    await b.world.calls.fail({ action: 'DeleteClusterNodepool', fault: 'denied' })
    const { id: operation } = await b.run(plan)
    await retryOperation(b.admin, operation)
    expect(await b.settled(operation)).toMatchObject({ state: 'succeeded' })
    expect([machine(lent)?.isAttached, await b.leftovers()]).toEqual([false, []])
  })

  it('when its cluster is deleted, though that takes a retry', async () => {
    const id = await b.createCluster('brief', { vswitch_ids: ['vsw-shared-b'], new_nat_gateway: false })
    const lent = buy('brief', { vswitch: 'vsw-shared-b' })
    const { cloudId } = await b.pool(id)
    const pool = (await b.named('default-nodepool')).find(({ cluster }) => cluster.id === id)
    await adoptResource(b.admin, pool.id)
    await b.succeed(await b.edit(pool.id, { instances: [lent] }))
    const plan = await planDelete(b.admin, id)
    expect(sentences(plan)).toContain('Takes 1 node out of the cluster')
    await b.world.calls.fail({ action: 'DeleteCluster', fault: 'denied' })
    const { id: operation } = await b.run(plan)
    await retryOperation(b.admin, operation)
    expect(await b.settled(operation)).toMatchObject({ state: 'succeeded' })
    expect([machine(lent)?.isAttached, (await b.extras()).some((item) => item.id === cloudId)]).toEqual([false, false])
  })

  it('when its pool shrinks, where Alibaba would have picked it', async () => {
    const { id, lent } = await mixedPool('smaller', 2)
    const plan = await planScale(b.admin, id, { size: 1 })
    expect(sentences(plan)).toContain('Attached machines stay in the pool.')
    await b.succeed(plan)
    expect(await stateOf(id)).toEqual({ instances: [lent], size: 1, nodes: 1, drift: [] })
    const advice = expect.stringContaining('Take them out of instances first.')
    expect(await errorsOf(b.edit(id, { desired_size: 0 }))).toEqual({ desired_size: advice })
    expect(poolKind.pool.withSize((await b.pool(id)).spec, { wanted: 0, autoscaled: false })).toEqual({
      refused: advice,
    })
    expect(await b.edit(id, { desired_size: null })).toMatchObject({ action: 'none' })
    expect(await errorsOf(b.edit(id, { soc_enabled: true }))).toEqual({
      instances: expect.stringContaining('successor'),
    })
  })
})

describe('reading back', () => {
  const clean = (lent: string) => ({ instances: [lent], size: 2, nodes: 2, drift: [] })

  it('adopts without drift, and plans a detach only for files that once listed the machines', async () => {
    const { id, lent } = await mixedPool('found', 1)
    await releaseResource(b.admin, id)
    await adoptResource(b.admin, id)
    await b.refresh()
    expect(await stateOf(id)).toEqual(clean(lent))
    expect(await b.plan('found', subject.spec(2))).toMatchObject({ action: 'none' })

    const terraform = (spec: Spec) =>
      planFromFile(b.admin, {
        kind: subject.kind,
        name: 'found',
        account: b.account.name,
        spec,
        source: { format: 'terraform' },
      })
    expect(await terraform(unsized)).toMatchObject({ action: 'none' })
    await b.succeed(await terraform({ ...unsized, instances: [lent] }))
    for (const spec of [unsized, { ...unsized, instances: [] }]) {
      expect(await terraform(spec)).toMatchObject({
        steps: [{ title: expect.stringMatching(/^Detach/) }],
        confirmations: ['destroy:found'],
      })
    }
  })

  it('exports what Terraform accepts and will not attach again, and what comes back unchanged', async () => {
    const { id, lent } = await mixedPool('shown', 1)
    const exports = await b.exports(id)
    for (const { format, spec } of exports) {
      expect(spec.instances, format).toEqual([lent])
      expect((await b.plan('shown', spec)).changes, format).toEqual([])
    }
    const { spec, draft } = exports.find(({ format }) => format === 'terraform')
    expect([spec.desired_size, draft.ignoreChanges]).toEqual([undefined, ['instances']])
  })

  it('keeps the list while the nodes cannot be read, and learns it after an upgrade', async () => {
    const { id, lent } = await mixedPool('stored', 1)
    async function refreshBlind() {
      await b.world.calls.fail({ action: 'DescribeClusterNodes', fault: 'denied', times: 1000 })
      await b.refresh()
      await b.world.calls.clearFaults()
    }
    await refreshBlind()
    expect(await stateOf(id)).toEqual(clean(lent))

    const earlier = { applied: sql`applied::jsonb - 'instances'`, observed: sql`observed::jsonb - 'instances'` }
    await database().update(resources).set(earlier).where(eq(resources.id, id))
    await database().execute(sql.raw(readFileSync('db/migrations/0018_attached_machines.sql', 'utf8')))
    await refreshBlind()
    await b.refresh()
    expect(await stateOf(id)).toEqual(clean(lent))
  })
})
