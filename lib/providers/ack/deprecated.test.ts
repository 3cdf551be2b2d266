import { expect, it } from 'vitest'
import { valueAt } from '@/lib/core/json'
import { readResources } from '@/lib/formats/read'
import { ackBench } from '@/test/providers/ack/bench'

const b = ackBench()

/** The first of these lines is the file's fifth. */
async function read(...lines: string[]) {
  const head = ['node_pool_name = "old"', 'cluster_id = "demo"', 'instance_types = ["ecs.g7.xlarge"]']
  const text = ['resource "alicloud_cs_kubernetes_node_pool" "old" {', ...head, ...lines, '}'].join('\n')
  const [draft] = (await readResources([{ path: 'main.tf', text }])).resources
  return { ...draft, problems: [...draft.problems, ...draft.ifNew] }
}

const ROLLOUT = 'rollout_policy { max_unavailable = 3 }'

it.each([
  [['platform = "CentOS"'], 'image_type', 'CentOS'],
  [['platform = "AliyunLinux"'], 'image_type', undefined],
  [['platform = "AliyunLinux"', 'image_type = "AliyunLinux3"'], 'image_type', 'AliyunLinux3'],
  [['platform = "CentOS"', 'image_type = "Custom"'], 'image_type', 'Custom'],
  [['platform = null', 'image_type = "Ubuntu"'], 'image_type', 'Ubuntu'],
  [['security_group_id = "sg-a"'], 'security_group_ids', ['sg-a']],
  [['security_group_id = "sg-a"', 'security_group_ids = []'], 'security_group_ids', ['sg-a']],
  [['security_group_id = "sg-b"', 'security_group_ids = ["sg-a", "sg-b"]'], 'security_group_ids', ['sg-a', 'sg-b']],
  [['security_group_id = ""'], 'security_group_ids', undefined],
  [[ROLLOUT], 'rolling_policy', { max_parallelism: 3 }],
  [[ROLLOUT, 'rolling_policy { batch_interval = 5 }'], 'rolling_policy', { max_parallelism: 3, batch_interval: 5 }],
  [['rollout_policy { max_unavailable = 0 }'], 'rolling_policy', undefined],
  [['rollout_policy {}'], 'rolling_policy', undefined],
  [['period = 0'], 'period', null],
  [['auto_renew_period = 0'], 'auto_renew_period', null],
  [['cis_enabled = true'], 'cis_enabled', true],
])('reads %j', async (lines, path, value) => {
  const { spec, problems, leftOut } = await read(...lines)
  expect([valueAt(spec, path), problems, leftOut]).toEqual([value, [], []])
})

it.each([
  ['platform = "CentOS"', 'image_type = "AliyunLinux3"', 'image_type'],
  ['platform = "AliyunLinux"', 'image_type = "Windows"', 'image_type'],
  ['security_group_id = "sg-a"', 'security_group_ids = ["sg-b"]', 'security_group_ids'],
  [ROLLOUT, 'rolling_policy { max_parallelism = 2 }', 'rolling_policy.max_parallelism'],
])('refuses %s beside %s, on its line', async (older, newer, path) => {
  const message = expect.stringContaining(`Contradicts the deprecated "${older.split(' ')[0]}`)
  expect((await read(older, newer)).problems).toMatchObject([{ severity: 'error', path, line: 5, message }])
})

it('asks for a value that only Terraform knows, under the newer name', async () => {
  const { problems } = await read('security_group_id = alicloud_security_group.nodes.id')
  expect(problems).toMatchObject([{ severity: 'question', path: 'security_group_ids.0', line: 5 }])
})

it('ignores changes to the newer argument where the older one is listed', async () => {
  const { ignoreChanges } = await read('lifecycle { ignore_changes = [platform, rollout_policy] }')
  expect(ignoreChanges).toEqual(['image_type', 'rolling_policy.max_parallelism'])
})

it('takes the newer arguments from a state, which holds the older ones too', async () => {
  const values = {
    ...{ name: 'old', node_pool_name: 'old', cluster_id: 'demo', instance_types: ['ecs.g7.xlarge'] },
    ...{ platform: 'AliyunLinux', image_type: 'ContainerOS', rollout_policy: [], instances: [], cis_enabled: false },
    ...{ security_group_id: 'sg-a', security_group_ids: ['sg-a'], scaling_config: [{ enable: false }] },
  }
  const resources = [{ address: 'a.b', mode: 'managed', type: 'alicloud_cs_kubernetes_node_pool', name: 'b', values }]
  const text = JSON.stringify({ format_version: '1.0', values: { root_module: { resources } } })
  const [{ spec, problems, ifNew }] = (await readResources([{ path: 'state.json', text }])).resources
  expect([problems, ifNew, spec.instances]).toEqual([[], [], undefined])
  expect(spec).toMatchObject({ image_type: 'ContainerOS', security_group_ids: ['sg-a'] })
})

it('creates a pool from all four, and then finds nothing to change', async () => {
  const { id: group } = (await b.controls.inventory()).find(({ type }) => type === 'security-group')
  const { spec } = await read(
    'platform = "AliyunLinux"',
    `security_group_id = "${group}"`,
    'cis_enabled = true',
    ROLLOUT,
  )
  const id = await b.create('old', spec)
  const { scaling_group: sent } = b.sent.find(({ action }) => action === 'CreateClusterNodePool').body
  expect(sent).toMatchObject({ cis_enabled: true, security_group_ids: [group] })
  expect(await b.pool(id)).toMatchObject({ spec: { cis_enabled: true }, drift: [] })
  expect(await b.plan('old', spec)).toMatchObject({ action: 'none' })
  expect(await b.edit(id, { cis_enabled: false })).toMatchObject({ action: 'replace' })
})
