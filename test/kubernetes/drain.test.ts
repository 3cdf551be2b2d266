import { beforeAll, describe, expect, it } from 'vitest'
import { kubernetesAt } from '@/lib/engine/kubernetes/node-steps'
import { withWritePermit } from '@/lib/engine/write-permit'
import { drainRound } from '@/lib/kubernetes/drain'
import { refreshAccount } from '@/lib/services/accounts/refresh'
import { setGuardRails } from '@/lib/services/guard-rails/set'
import { getNode } from '@/lib/services/nodes/get'
import { cancelOperation } from '@/lib/services/operations/cancel'
import { retryOperation } from '@/lib/services/operations/retry'
import { planDelete } from '@/lib/services/plans/delete'
import { planEdit } from '@/lib/services/plans/edit'
import { replan } from '@/lib/services/plans/replan'
import { planScale } from '@/lib/services/plans/scale'
import { planVerb } from '@/lib/services/plans/verb'
import { getResource } from '@/lib/services/resources/get'
import { pool as tkePool } from '@/test/providers/tke/specs'
import { has } from '../needs'
import { poolOf } from '../pools'
import { refused } from '../stack'
import { eventually, useWorld } from './world'

const CLOUDS = {
  gke: {
    kind: 'gke-node-pool',
    spec: (nodeCount: number) => ({ cluster: 'demo', nodeCount, nodeLocations: ['us-central1-a'] }),
    patch: { nodeConfig: { spot: true } },
  },
  yandex: { kind: 'yandex-node-group', spec: poolOf, patch: { allowed_unsafe_sysctls: ['net.core.somaxconn'] } },
  tke: { kind: 'tke-node-pool', spec: tkePool, patch: { auto_scaling_config: { instance_type: 'S5.LARGE8' } } },
  ack: {
    kind: 'ack-node-pool',
    spec: (desired_size: number) => ({ cluster_id: 'demo', instance_types: ['ecs.g7.xlarge'], desired_size }),
    patch: { security_hardening_os: true },
  },
}

describe.skipIf(!has('kubernetes'))('draining through a real Kubernetes API', () => {
  const w = useWorld(...Object.keys(CLOUDS))
  const opened = {} as Record<string, Awaited<ReturnType<typeof w.open>>>
  beforeAll(async () => {
    for (const cloud of Object.keys(CLOUDS)) opened[cloud] = await w.open(cloud)
  }, 120_000)

  /** A pool whose first node runs a pod of the pool's name, which a budget protects. */
  async function guardedPool(cloud: string, name: string, size = 1) {
    const { id, members } = await opened[cloud].createPool(CLOUDS[cloud].kind, name, CLOUDS[cloud].spec(size))
    const [node] = members
    await w.kube.runPod(name, node.name.toLowerCase())
    await w.kube.guard(name)
    const plan = (verb: string, caller = w.admin) => planVerb(caller, id, { verb, nodes: [node.id] })
    return { id, node, members, plan }
  }

  const waitsOnBudget = (id: string, name: string) =>
    eventually(() => w.waitingFor(id)).toContain(
      `default/${name} cannot be evicted yet. The disruption budget ${name} needs`,
    )

  async function letGo(id: string, name: string) {
    await w.kube.allow(name, 1)
    await eventually(() => w.waitingFor(id)).toBe(`Waiting for default/${name} to stop.`)
    await w.kube.confirmStopped(name)
    const ended = await w.settled(id)
    expect(ended.failure).toBeNull()
    expect(ended.state).toBe('succeeded')
  }

  it('waits on a disruption budget, can be cancelled meanwhile, and leaves a DaemonSet’s pod', async () => {
    const { node, plan } = await guardedPool('yandex', 'held')
    const ownerReferences = [{ apiVersion: 'apps/v1', kind: 'DaemonSet', name: 'logs', uid: '1', controller: true }]
    await w.kube.runPod('logs', node.name, { ownerReferences })
    const operator = await w.addPerson('operator@example.com', { [node.accountId]: 'operator' })
    const first = await w.begin(await plan('drain', operator), operator)
    await waitsOnBudget(first.id, 'held')
    await cancelOperation(operator, first.id)
    expect(await w.settled(first.id)).toMatchObject({ state: 'cancelled' })
    expect(await w.kube.isEvicted('held')).toBe(false)
    await eventually(() => getNode(w.admin, node.id)).toMatchObject({ kubernetes: { cordoned: true } })

    await letGo((await w.begin(await plan('drain'))).id, 'held')
    expect(await w.kube.isEvicted('logs')).toBe(false)
    await w.succeed(await plan('uncordon'))
    expect((await w.kube.node(node.name)).spec.unschedulable).toBeUndefined()
    expect((await refused(plan('replace'))).message).toContain('can neither recreate nor remove')
  })

  it('waits until the kubelet has let go of a pod that has stopped, though not for its finalizers', async () => {
    const { node } = await guardedPool('yandex', 'mounted')
    const pod = '/api/v1/namespaces/default/pods/mounted'
    await w.api.call('PATCH', pod, { metadata: { finalizers: ['example.com/kept'] } })
    await w.kube.allow('mounted', 1)
    const api = await kubernetesAt((await getNode(w.admin, node.id)).cluster.id)
    const round = (awaited) =>
      withWritePermit(
        async () => {},
        () => drainRound(api, [node.name], awaited, ['default/mounted']),
      )
    const { awaited } = await round({})
    // Its containers have ended. The kubelet unmounts its volumes next, and only then deletes it.
    await w.api.call('PATCH', `${pod}/status`, { status: { phase: 'Failed' } })
    expect((await round(awaited)).remaining).toMatchObject([{ pod: { name: 'mounted' } }])
    await w.kube.confirmStopped('mounted')
    expect((await round(awaited)).remaining).toEqual([])
  })

  it('evicts nothing more once the account is read-only', async () => {
    const { node, plan } = await guardedPool('yandex', 'frozen')
    const { id } = await w.begin(await plan('drain'))
    await waitsOnBudget(id, 'frozen')
    await setGuardRails(w.admin, node.accountId, { readOnly: true })
    expect((await w.settled(id)).failure.message).toContain('read-only')
    await setGuardRails(w.admin, node.accountId, { readOnly: false })
  })

  it.each(Object.keys(CLOUDS))('replaces a %s pool in order: Ready, drained, then deleted', async (cloud) => {
    const name = `swap-${cloud}`
    const { id, node } = await guardedPool(cloud, name)
    const plan = await planEdit(w.admin, id, { spec: CLOUDS[cloud].patch })
    expect(plan.confirmations).toEqual(['lose-pods', `destroy:${name}`])
    const operation = await w.begin(plan)
    await eventually(() => w.waitingFor(operation.id)).toContain('has not joined Kubernetes')
    expect((await w.kube.node(node.name.toLowerCase())).spec.unschedulable).toBeUndefined()

    const successors = async () =>
      (await w.nodes({ account: node.account })).filter(({ resource }) => resource.name.startsWith(`${name}-`))
    await eventually(successors).toMatchObject([{ providerHealth: 'healthy' }])
    await w.kube.register(await successors())
    await waitsOnBudget(operation.id, name)
    expect(await getNode(w.admin, node.id)).toMatchObject({ goneAt: null })
    await letGo(operation.id, name)
    expect((await getNode(w.admin, node.id)).goneAt).not.toBeNull()
  })

  it.each(['tke', 'ack'])('replaces one %s node by removing it and growing back', async (cloud) => {
    const name = `one-${cloud}`
    const { id, node, plan } = await guardedPool(cloud, name, 2)
    const replacing = await plan('replace')
    expect(replacing.nodes).toEqual({ before: 2, after: 2 })
    const operation = await w.begin(replacing)
    await waitsOnBudget(operation.id, name)
    await letGo(operation.id, name)
    expect(await getResource(w.admin, id)).toMatchObject({ drift: [], nodes: { wanted: 2, total: 2 } })
    expect((await w.nodes({ pool: id })).map((each) => each.id)).not.toContain(node.id)
  })

  it('recreates a dead node without waiting for its kubelet, and lifts the cordon', async () => {
    const { node, plan } = await guardedPool('gke', 'dead')
    await w.kube.setReady(node.name, false)
    await w.kube.allow('dead', 1)
    await w.succeed(await plan('recreate'))
    expect(await w.kube.isEvicted('dead')).toBe(true)
    expect((await w.kube.node(node.name)).spec.unschedulable).toBeUndefined()
  })

  it('does not remove a node undrained that has joined since the plan was made', async () => {
    const { id } = (await w.succeed(await opened.tke.plan('tke-node-pool', 'joining', tkePool(2)))).resource
    const plan = await planScale(w.admin, id, { size: 1 })
    expect(plan.confirmations).toEqual([])
    await w.kube.register(await w.nodes({ pool: id }))
    expect((await w.run(plan)).failure).toMatchObject({ type: 'stale' })
    expect((await w.succeed(await replan(w.admin, plan.id))).steps[0].title).toContain('Drain')
  })

  it('does not retry a deletion whose drained pool an autoscaler has given new nodes', async () => {
    const spec = tkePool(1, { enable_auto_scale: true, min_size: 1, max_size: 5 })
    const { id, members } = await opened.tke.createPool('tke-node-pool', 'regrown', spec)
    w.sandbox.calls.fail({ provider: 'tke', write: true, fault: 'denied' })
    const operation = await w.run(await planDelete(w.admin, id))
    expect(operation.steps).toMatchObject([{ state: 'done' }, { state: 'failed' }])
    w.sandbox.emulators.tke.controls.resize({ pool: 'regrown', size: 2 })
    const read = () => refreshAccount(w.admin, opened.tke.account.id).then(() => w.nodes({ pool: id }))
    await eventually(read).toHaveLength(2)
    const added = (await read()).filter((node) => node.id !== members[0].id)
    await w.kube.register(added)
    expect((await refused(retryOperation(w.admin, operation.id))).message).toContain(added[0].name)
  })

  it('does not replace an empty pool, with no drain planned, once an autoscaler has given it nodes', async () => {
    const spec = tkePool(0, { enable_auto_scale: true, min_size: 0, max_size: 5 })
    const { id } = await opened.tke.createPool('tke-node-pool', 'woken', spec)
    w.sandbox.calls.fail({ provider: 'tke', write: true, skip: 1, fault: 'denied' })
    const operation = await w.run(await planEdit(w.admin, id, { spec: CLOUDS.tke.patch }))
    expect(operation.steps.map(({ state }) => state)).toEqual(['done', 'done', 'failed'])
    w.sandbox.emulators.tke.controls.resize({ pool: 'woken', size: 2 })
    expect((await refused(retryOperation(w.admin, operation.id))).message).toContain('destroy 2 nodes, not 0')
  })

  it('lets an operator scale down by the nodes that they choose, drained first', async () => {
    const { id, node, members } = await guardedPool('gke', 'chosen', 2)
    const operator = await w.addPerson('scaler@example.com', { [node.accountId]: 'operator' })
    const operation = await w.begin(await planScale(operator, id, { remove: [node.id] }), operator)
    await letGo(operation.id, 'chosen')
    expect(await w.nodes({ pool: id })).toMatchObject([{ id: members[1].id }])
    expect((await getResource(w.admin, id)).drift).toEqual([])
  })
})
