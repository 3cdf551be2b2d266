import { expect, test } from 'vitest'
import { driverOf } from '@/lib/core/kind-driver'
import { listChoices } from '@/lib/services/accounts/choices'
import { retryOperation } from '@/lib/services/operations/retry'
import { sentences } from '@/test/conformance/bench'
import { benchForFile } from '@/test/providers/tke/bench'
import { instance, pool } from '@/test/providers/tke/specs'
import { clusterKind } from './specs/cluster'

const KIND = 'tke-cluster'
const b = benchForFile()
const cluster = (cluster_cidr: string, change = {}) => ({ vpc_id: 'vpc-demo0001', cluster_cidr, ...change })

test('deleting a cluster says what goes and stays, and leaves its prepaid workers as leftovers', async () => {
  const before = b.controls.inventory()
  const plan = await b.plan(KIND, 'doomed', cluster('172.21.0.0/16'))
  expect(sentences(plan)).toContain('0.13 CNY an hour')
  expect(plan.spec).toMatchObject({ cluster_version: '1.32.2', deletion_protection: true })
  const { id } = (await b.succeed(plan)).resource
  await b.create('tke-node-pool', 'hourly', pool(2, { cluster_id: 'doomed' }))
  const monthly = await b.create(
    'tke-instance',
    'monthly',
    instance({ cluster_id: 'doomed', cvm_type: 'PREPAID', period: 1 }),
  )
  const { cloudId } = await b.get(monthly)

  expect(await b.problems(b.planDelete(id))).toHaveProperty('deletion_protection')
  await b.succeed(await b.edit(id, { deletion_protection: false }))
  const deletion = await b.planDelete(id)
  expect(sentences(deletion)).toContain('Destroys the pool hourly')
  expect(sentences(deletion)).toContain('Destroys 2 nodes')
  expect(sentences(deletion)).toContain('Takes 1 node out of the cluster: monthly')
  expect(sentences(deletion)).toContain('vpc-demo0001, its subnets and the security groups are not touched')

  b.calls.fail({ write: true, fault: 'lost-reply' })
  const writes = b.watch()
  await b.succeed(deletion)
  expect(writes().map(({ action }) => action)).toEqual(['DeleteCluster'])
  await b.refresh()
  expect(await b.leftovers(id)).toMatchObject([{ cloudId }])
  expect(b.controls.inventory()).toEqual([...before, expect.objectContaining({ id: cloudId })])
  expect(await b.run(await b.planDelete(id))).toMatchObject({ state: 'succeeded' })
  expect(writes()).toHaveLength(1)
})

test('records a first value of what acts only at creation for an adopted cluster, and refuses it for its own', async () => {
  const patch = { disable_addons: ['cbs'] }
  const own = await b.create(KIND, 'known', cluster('10.77.0.0/16'))
  expect(await b.problems(b.edit(own, patch))).toHaveProperty(
    'disable_addons.message',
    expect.stringContaining('without it'),
  )
  expect(sentences(await b.edit(await b.adopt('demo'), patch))).toContain('Nodeyard records it, and sends nothing.')
})

test('a lost reply makes one cluster, whose attributes then change in place', async () => {
  const plan = await b.plan(KIND, 'unheard', cluster('172.22.0.0/16', { cluster_desc: 'First' }))
  b.calls.fail({ write: true, fault: 'lost-reply' })
  const { id } = (await b.succeed(plan)).resource
  expect(b.controls.inventory().filter(({ name }) => name === 'unheard')).toHaveLength(1)

  const patch = { cluster_level: 'L50', auto_upgrade_cluster_level: false, project_id: 3, deletion_protection: false }
  await b.succeed(await b.edit(id, { ...patch, cluster_desc: null }))
  const { spec, drift } = await b.get(id)
  expect([spec, spec.cluster_desc, drift]).toMatchObject([patch, undefined, []])
  expect(await b.problems(b.edit(id, { cluster_cidr: '172.23.0.0/16' }))).toHaveProperty('cluster_cidr')
})

test.each([
  [cluster('172.16.128.0/17'), 'cluster_cidr', /overlaps Cluster demo \(172.16.0.0\/16\).* is free/],
  [cluster('10.0.0.0/15'), 'cluster_cidr', /overlaps VPC demo/],
  [cluster('172.30.0.0/16', { cluster_version: '1.10.5' }), 'cluster_version', /Use 1.32.2/],
  [cluster('172.30.0.0/16', { cluster_os: 'centos7.2x86_64' }), 'cluster_os', /Use .*tlinux3.1x86_64/],
  [cluster('172.30.0.0/16', { cluster_level: 'L7' }), 'cluster_level', /Use L5/],
  [cluster('172.30.0.0/16', { vpc_id: 'vpc-missing' }), 'vpc_id', /no VPC/],
])('the account refuses %j at %s', async (spec, path, message) => {
  expect(await b.problems(b.plan(KIND, 'refused', spec))).toEqual({
    [path]: expect.objectContaining({ message: expect.stringMatching(message) }),
  })
})

test('the range planner sees the chosen VPC and its clusters', async () => {
  const vpc_id = await listChoices(b.admin, b.account.id, { catalog: 'vpcs', given: {} })
  const ranges = clusterKind.ranges({ vpc_id: 'vpc-prod0001', cluster_cidr: '172.20.0.0/16' }, { vpc_id })
  expect(ranges).toMatchObject([
    { cidr: '10.1.0.0/16', existing: true },
    { cidr: '172.17.0.0/16', existing: true },
    { path: 'cluster_cidr', capacity: 'Room for 1,020 nodes, with up to 61 pods on each.' },
  ])
})

test('endpoints open only on a cluster with nodes, and then change and close', async () => {
  const open = {
    cluster_internet: true,
    cluster_internet_security_group: 'sg-demo0001',
    cluster_internet_domain: 'k8s.example.com',
  }
  const early = await b.problems(b.plan(KIND, 'empty', cluster('172.29.0.0/16', open)))
  expect(early.cluster_internet.message).toContain('add a pool')

  const id = await b.adopt('demo')
  async function change(patch, actions) {
    const writes = b.watch()
    await b.succeed(await b.edit(id, patch))
    expect(writes().map(({ action }) => action)).toEqual(actions)
    expect(await b.get(id)).toMatchObject({ spec: patch, drift: [] })
  }
  const inside = {
    cluster_intranet: true,
    cluster_intranet_subnet_id: 'subnet-demo0003',
    cluster_intranet_domain: 'in.example.com',
  }
  b.calls.fail({ write: true, fault: 'lost-reply' })
  await change({ ...open, ...inside }, ['CreateClusterEndpoint', 'CreateClusterEndpoint'])
  await change({ cluster_internet_security_group: 'sg-demo0002' }, ['ModifyClusterEndpointSP'])
  await change({ cluster_intranet_subnet_id: 'subnet-demo0004' }, ['DeleteClusterEndpoint', 'CreateClusterEndpoint'])

  b.calls.fail({ action: 'CreateClusterEndpoint', fault: 'denied' })
  const halfway = await b.run(await b.edit(id, { cluster_internet_domain: 'api.example.com' }))
  expect(halfway.steps.map(({ state }) => state)).toEqual(['done', 'failed'])
  await retryOperation(b.admin, halfway.id)
  expect(await b.settled(halfway.id)).toMatchObject({ state: 'succeeded' })
  await change({ cluster_internet: false }, ['DeleteClusterEndpoint'])
})

test('features are turned off again, and stored logs are never deleted', async () => {
  const id = await b.adopt('shop-prod')
  const window = { maintenance_time: '02:00:00', duration: 4, day_of_week: ['SU'] }
  const on = {
    cluster_audit: { enabled: true, delete_audit_log_and_topic: true },
    encryption_protection: { enabled: true },
  }
  await b.succeed(await b.edit(id, { ...on, maintenance_window: window }))
  expect(await b.get(id)).toMatchObject({ spec: { log_agent: { enabled: true } }, drift: [] })
  expect(await b.problems(b.edit(id, { encryption_protection: { key_id: 'other' } }))).toHaveProperty([
    'encryption_protection.key_id',
  ])

  const off = { enabled: false }
  const writes = b.watch()
  await b.succeed(
    await b.edit(id, { cluster_audit: off, log_agent: off, encryption_protection: off, maintenance_window: null }),
  )
  expect(writes()).toMatchObject([
    { action: 'DisableClusterAudit', body: { DeleteLogSetAndTopic: false } },
    { action: 'UninstallLogAgent' },
    { action: 'DisableEncryptionProtection' },
    { action: 'DeleteClusterMaintenanceWindowAndExclusion' },
  ])
})

test('a setting that the account may not read is named, and the rest of the cluster is listed', async () => {
  const ref = { kind: KIND, cloudId: 'cls-demo0001' }
  const driver = driverOf(b.connect(), KIND)
  b.calls.fail({ action: 'DescribeEncryptionStatus', fault: 'denied', times: 100 })
  const observed = await driver.read(ref).finally(b.calls.clearFaults)
  expect([observed.outputs.unread_arguments, observed.spec.encryption_protection]).toEqual([
    ['encryption_protection'],
    undefined,
  ])
})

test('numbers are rounded up as TKE does, and the other network’s fields are dropped', async () => {
  const plan = await b.plan(
    KIND,
    'rounded',
    cluster('172.28.0.0/16', { cluster_max_pod_num: 100, service_cidr: '192.168.0.0/20' }),
  )
  expect([plan.spec.cluster_max_pod_num, plan.spec.service_cidr]).toEqual([128, undefined])
  expect(sentences(plan)).toContain('rounds 100 pods per node up to 128')
})
