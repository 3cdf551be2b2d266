import { expect, test } from 'vitest'
import { listChoices } from '@/lib/services/accounts/choices'
import { sentences } from '@/test/conformance/bench'
import { clusterKind } from './specs/cluster'
import { benchForFile } from './testing/bench'
import { instance, pool } from './testing/specs'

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
  expect(sentences(deletion)).toContain('1 node pool: hourly')
  expect(sentences(deletion)).toContain('Destroys 2 machines')
  expect(sentences(deletion)).toContain(`1 prepaid machine keeps billing: ${cloudId}`)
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
  [cluster('172.30.0.0/16', { cluster_os: 'centos7.2x86_64' }), 'cluster_os', /Use tlinux3.1x86_64/],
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
