import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { connectWith } from '@/lib/engine/connections'
import { permitCall, withWritePermit } from '@/lib/engine/write-permit'
import { loadDriver } from '@/lib/providers/drivers'
import { poolOf } from './pools'
import { subject as ack } from './providers/ack/subject'
import { pool as tkePool } from './providers/tke/specs'
import { cluster as yandexCluster } from './providers/yandex/specs'
import { type Fleet, openFleet } from './rollouts'

const CLUSTERS = [0, 1, 2, 3]
const POOLS = CLUSTERS.flatMap((cluster) => [...'abcd'].map((each) => ({ cluster, name: `many-${cluster}${each}` })))

/** `planning` are actions that each pool's plan needs. `reading` are all the calls to read every pool at one moment. */
const CLOUDS = {
  tke: {
    poolKind: 'tke-node-pool',
    pool: tkePool(1),
    planning: ['DescribeSubnets', 'DescribeSecurityGroups', 'DescribeOSImages', 'InquiryPriceRunInstances'],
    reading: {
      DescribeClusters: 1,
      DescribeClusterNodePools: 4,
      DescribeNodePools: 4,
      DescribeClusterInstances: 16,
      DescribeAutoScalingGroups: 1,
      DescribeLaunchConfigurations: 1,
      DescribeInstances: 1,
      CheckInstancesUpgradeAble: 16,
    },
    cluster: (index) => ({ vpc_id: 'vpc-demo0001', cluster_cidr: `172.${20 + index}.0.0/16`, cluster_level: 'L20' }),
  },
  ack: {
    poolKind: 'ack-node-pool',
    pool: ack.spec(1),
    planning: ['DescribeKubernetesVersionMetadata', 'DescribeAvailableResource', 'DescribeVSwitches', 'DescribePrice'],
    reading: { DescribeClusterNodePools: 4, DescribeClusterNodes: 16, DescribeInstances: 1 },
    cluster: () => ({ k8s_worker_number: 1, key_name: 'operations' }),
  },
  yandex: {
    poolKind: 'yandex-node-group',
    pool: poolOf(1),
    planning: ['ZoneService.List', 'NetworkService.ListSubnets'],
    reading: { 'NodeGroupService.List': 1, 'InstanceGroupService.ListInstances': 16, 'NodeGroupService.ListNodes': 16 },
    cluster: (index) =>
      yandexCluster({ cluster_ipv4_range: `10.${200 + index}.0.0/16`, service_ipv4_range: `10.${220 + index}.0.0/16` }),
  },
}

describe.each(Object.keys(CLOUDS))('on %s', (provider) => {
  const { poolKind, pool, cluster, planning, reading } = CLOUDS[provider]
  let f: Fleet
  let rolloutCalls: Record<string, number>

  async function callsOf(work: () => Promise<unknown>) {
    const earlier = f.sandbox.calls.list().length
    await work()
    const calls = {}
    for (const { action } of f.sandbox.calls.list().slice(earlier)) calls[action] = (calls[action] ?? 0) + 1
    return calls
  }

  async function create(kind: string, resources: { name: string; spec: object }[]) {
    const files = resources.map((each) => ({ ...each, kind, account: f.accounts[provider].name }))
    expect((await f.roll(await f.plan({ files }))).state).toBe('succeeded')
  }

  beforeAll(async () => {
    f = await openFleet([provider])
    await create(
      `${provider}-cluster`,
      CLUSTERS.map((index) => ({ name: `many-${index}`, spec: cluster(index) })),
    )
    const pools = POOLS.map(({ cluster, name }) => ({ name, spec: { ...pool, cluster_id: `many-${cluster}` } }))
    rolloutCalls = await callsOf(() => create(poolKind, pools))
    await f.stopWorker()
  })
  afterAll(() => f.close())

  /** The driver alone, and the pools as it lists them. */
  async function connect() {
    const { settings } = f.sandbox.emulators[provider].account
    const connection = (await loadDriver(provider)).connect(settings, { beforeCall: async () => {} })
    onTestFinished(() => connection.close())
    const { resources } = await connection.list()
    const pools = resources.filter(({ cloudName }) => POOLS.some(({ name }) => name === cloudName))
    expect(pools).toHaveLength(POOLS.length)
    return { pools, readAll: (refs) => Promise.all(refs.map((ref) => connection.kinds[poolKind].read(ref))) }
  }

  test('a rollout asks less than once a pool for what all of its pools need', () => {
    for (const action of planning) expect(rolloutCalls[action], action).toBeLessThan(POOLS.length)
  })

  test('pools that are read at once share calls, and each gets its own answer', async () => {
    const { pools, readAll } = await connect()
    const calls = await callsOf(async () => expect(await readAll(pools)).toEqual(pools))
    expect(calls).toEqual(reading)
  })

  test("a step that has written is part-way once it reads, even through another's call", async () => {
    const [pool] = (await connect()).pools
    const { connection } = await connectWith(provider, f.sandbox.emulators[provider].account.settings)
    onTestFinished(() => connection.close())
    const read = () => connection.kinds[poolKind].read(pool)
    const [onPartWay, written] = [vi.fn(), { action: 'Write', write: true }]
    const step = () => permitCall(written).then(read)
    await Promise.all([read(), withWritePermit(async () => {}, step, onPartWay)])
    expect(onPartWay).toHaveBeenCalled()
  })

  test('a pool or cluster that is gone takes no other with it', async () => {
    const { pools, readAll } = await connect()
    const [gone, ...others] = pools
    f.sandbox.emulators[provider].controls.remove({ pool: gone.cloudName })
    const orphan = { ...gone, scope: `${gone.scope.slice(0, -4)}zzzz` }
    expect(await readAll([gone, orphan, ...others])).toEqual([null, null, ...others])
  })
})
