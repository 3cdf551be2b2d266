import { beforeAll, describe, expect, it } from 'vitest'
import { isWithin, type Json, type Spec, valueAt, withoutPaths } from '@/lib/core/json'
import { fieldAt, leavesOf, shapeOf } from '@/lib/core/shape'
import { sentences } from '@/test/conformance/bench'
import { ackBench } from '@/test/providers/ack/bench'
import { FULL_POOLS } from '@/test/providers/ack/subject'
import { clusterFields } from './specs/cluster-fields'
import { poolFields } from './specs/pool-fields'

const b = ackBench()

/** An argument's value, and an action whose request must then hold `sent` (by default the value) at a path. */
type Trace = [value: Json, action: string, at: string, sent?: unknown]

function sentValues(action: string, at: string) {
  return b.sent.filter((call) => call.action === action).map(({ query, body }) => query[at] ?? valueAt(body, at))
}

const POOL = 'CreateClusterNodePool'
const NEW_NETWORK: Record<string, Trace> = {
  region_id: ['eu-central-1', 'CreateCluster', 'region_id'],
  k8s_version: ['1.33.3-aliyun.1', 'CreateCluster', 'kubernetes_version'],
  k8s_name_prefix: ['wired', 'CreateCluster', 'name', 'wired-0001'],
  number_format: ['%04d', 'CreateVSwitch', 'VSwitchName', 'lane-0002'],
  cluster_spec: ['ack.pro.small', 'CreateCluster', 'cluster_spec'],
  upgrade_channel: [
    'stable',
    'CreateCluster',
    'operation_policy.cluster_auto_upgrade',
    { enabled: true, channel: 'stable' },
  ],
  endpoint_public_access: [true, 'CreateCluster', 'endpoint_public_access'],
  deletion_protection: [true, 'CreateCluster', 'deletion_protection'],
  k8s_worker_number: [5, POOL, 'scaling_group.desired_size'],
  cpu_core_count: [8, 'DescribeAvailableResource', 'Cores', '8'],
  memory_size: [32, POOL, 'scaling_group.instance_types', ['ecs.g7.2xlarge', 'ecs.g6.2xlarge']],
  cpu_policy: ['static', POOL, 'kubernetes_config.cpu_policy'],
  install_cloud_monitor: [false, POOL, 'kubernetes_config.cms_enabled'],
  password: ['Wire-pass-49', POOL, 'scaling_group.login_password'],
  vpc_name: ["team's *net* 网络", 'CreateVpc', 'VpcName'],
  vpc_cidr: ['172.30.0.0/16', 'CreateVpc', 'CidrBlock'],
  vswitch_cidrs: [['172.30.1.0/24', '172.30.2.0/24'], 'CreateVSwitch', 'CidrBlock', '172.30.2.0/24'],
  vswitch_name_prefix: ['lane', 'CreateVSwitch', 'VSwitchName', 'lane-0001'],
  zone_id: ['eu-central-1c', 'CreateVSwitch', 'ZoneId'],
  new_nat_gateway: [true, 'CreateNatGateway', 'NatType', 'Enhanced'],
  k8s_pod_cidr: ['10.128.0.0/14', 'CreateCluster', 'container_cidr'],
  k8s_service_cidr: ['10.200.0.0/19', 'CreateCluster', 'service_cidr'],
  node_cidr_mask: [27, 'CreateCluster', 'node_cidr_mask', '27'],
  proxy_mode: ['nftables', 'CreateCluster', 'proxy_mode'],
  tags: [{ team: 'shop' }, 'CreateCluster', 'tags.2', { key: 'team', value: 'shop' }],
  resource_group_id: ['rg-shop', 'CreateCluster', 'resource_group_id'],
  timezone: ['Europe/Berlin', 'CreateCluster', 'timezone'],
  cluster_domain: ['shop.local', 'CreateCluster', 'cluster_domain'],
  encryption_provider_key: ['key-1', 'CreateCluster', 'encryption_provider_key'],
  enable_rrsa: [true, 'CreateCluster', 'rrsa_config.enabled'],
  is_enterprise_security_group: [false, 'CreateCluster', 'is_enterprise_security_group'],
  custom_san: ['a.example, 10.0.0.9', 'CreateCluster', 'extra_sans', ['a.example', '10.0.0.9']],
  service_account_issuer: ['https://issuer.example', 'CreateCluster', 'service_account_issuer'],
  api_audiences: [['one', 'two'], 'CreateCluster', 'api_audiences', 'one,two'],
  audit_log_config: [{ enabled: true, sls_project_name: 'audit' }, 'CreateCluster', 'audit_log_config'],
  control_plane_log_components: [['apiserver'], 'CreateCluster', 'controlplane_log_components'],
  control_plane_log_project: ['logs', 'CreateCluster', 'controlplane_log_project'],
  control_plane_log_ttl: [7, 'CreateCluster', 'controlplane_log_ttl', '7'],
  maintenance_window: [
    { enable: true, maintenance_time: '2027-01-07T01:00:00.000+01:00', duration: '4h', weekly_period: 'Monday,Friday' },
    'CreateCluster',
    'maintenance_window',
  ],
}
const OWN_NETWORK: Record<string, Trace> = {
  vpc_id: ['vpc-shared', 'CreateCluster', 'vpcid'],
  vswitch_ids: [['vsw-shared-c', 'vsw-shared-d'], 'CreateCluster', 'vswitch_ids'],
  worker_instance_types: [['ecs.r7.large', 'ecs.c6.large'], POOL, 'scaling_group.instance_types'],
  key_name: ['break-glass', POOL, 'scaling_group.key_pair'],
  network_plugin: ['terway-eniip', 'CreateCluster', 'addons.0.name'],
  network_policy: [true, 'CreateCluster', 'addons.0.config', '{"NetworkPolicy":"true"}'],
  addons: [
    [{ name: 'csi-plugin', config: '{"a":1}', version: 'v1' }],
    'CreateCluster',
    'addons.1',
    { name: 'csi-plugin', config: '{"a":1}', version: 'v1' },
  ],
  pod_vswitch_ids: [['vsw-shared-b', 'vsw-shared-c', 'vsw-shared-d'], 'CreateCluster', 'pod_vswitch_ids'],
  ip_stack: ['dual', 'CreateCluster', 'ip_stack'],
}

describe('a cluster', () => {
  it('has a trace below for every argument but those that stay in Nodeyard, and two that clusters.test.ts follows', () => {
    const untraced = leavesOf(shapeOf(clusterFields)).filter(
      ({ path }) => !Object.keys({ ...NEW_NETWORK, ...OWN_NETWORK }).some((traced) => isWithin(path, traced)),
    )
    expect(untraced.map(({ path }) => path)).toEqual([
      'delete_options',
      'security_group_id',
      'writeConnectionSecretToRef.name',
      'writeConnectionSecretToRef.namespace',
      'master_instance_types',
      'enable_ssh',
    ])
  })

  describe.each([
    ['with a new network', 'fresh', NEW_NETWORK],
    ['in an existing network', 'placed', OWN_NETWORK],
  ])('%s', (_title, name, traces) => {
    const given = Object.fromEntries(Object.entries(traces).map(([path, [value]]) => [path, value]))
    const spec = { ...given, enable_ssh: true, master_instance_types: ['ecs.n4.4xlarge'] }
    let id: string
    beforeAll(async () => {
      b.sent.length = 0
      id = await b.createCluster(name, spec)
    })

    it.each(Object.entries(traces))('sends %s', (_path, [value, action, at, sent = value]) => {
      expect(sentValues(action, at)).toContainEqual(sent)
    })

    it('sends nothing about masters', () => {
      expect(JSON.stringify(b.sent)).not.toMatch(/ssh_flags|master|ecs\.n4/)
    })

    it('reads back without drift, under its own name, and finds nothing to change in the same file', async () => {
      await b.refresh()
      expect(await b.pool(id)).toMatchObject({ name, drift: [] })
      expect(await b.planCluster(name, spec)).toMatchObject({ action: 'none', resourceId: id })
    })
  })
})

const pairs = (entries: object) => Object.entries(entries).map(([key, value]) => ({ key, value }))

/** Where each argument of `FULL_POOLS` goes in the request, and as what where that differs. */
const POOL_TRACES: Record<string, [at: string, sent?: unknown]> = {
  instance_types: ['scaling_group.instance_types'],
  desired_size: ['scaling_group.desired_size'],
  'scaling_config.min_size': ['auto_scaling.min_instances'],
  'scaling_config.max_size': ['auto_scaling.max_instances'],
  vswitch_ids: ['scaling_group.vswitch_ids'],
  multi_az_policy: ['scaling_group.multi_az_policy'],
  labels: ['kubernetes_config.labels', pairs({ 'example.com/tier': 'gold', bare: '' })],
  taints: ['kubernetes_config.taints'],
  cpu_policy: ['kubernetes_config.cpu_policy'],
  unschedulable: ['kubernetes_config.unschedulable'],
  'management.enable': ['management.enable'],
  'management.auto_repair': ['management.auto_repair'],
  'management.auto_upgrade': ['management.auto_upgrade'],
  'management.auto_vul_fix': ['management.auto_vul_fix'],
  image_type: ['scaling_group.image_type'],
  runtime_name: ['kubernetes_config.runtime'],
  install_cloud_monitor: ['kubernetes_config.cms_enabled'],
  user_data: ['kubernetes_config.user_data'],
  security_hardening_os: ['scaling_group.security_hardening_os'],
  ram_role_name: ['scaling_group.ram_role_name'],
  tags: ['scaling_group.tags', expect.arrayContaining(pairs({ 'cost centre': '成本 & 42', empty: '' }))],
  system_disk_category: ['scaling_group.system_disk_category'],
  system_disk_size: ['scaling_group.system_disk_size'],
  system_disk_encrypted: ['scaling_group.system_disk_encrypted'],
  data_disks: [
    'scaling_group.data_disks.0',
    { ...FULL_POOLS[0].data_disks[0], encrypted: 'true', name: undefined, disk_name: 'scratch' },
  ],
  security_group_ids: ['scaling_group.security_group_ids'],
  internet_max_bandwidth_out: ['scaling_group.internet_max_bandwidth_out'],
  internet_charge_type: ['scaling_group.internet_charge_type'],
  key_name: ['scaling_group.key_pair'],
  password: ['scaling_group.login_password'],
  instance_charge_type: ['scaling_group.instance_charge_type'],
  period: ['scaling_group.period'],
  period_unit: ['scaling_group.period_unit'],
  auto_renew: ['scaling_group.auto_renew'],
  auto_renew_period: ['scaling_group.auto_renew_period'],
  spot_strategy: ['scaling_group.spot_strategy'],
  spot_price_limit: ['scaling_group.spot_price_limit', [{ instance_type: 'ecs.c6.2xlarge', price_limit: '0.125' }]],
  ...Object.fromEntries(
    `instance_patterns scaling_policy image_id soc_enabled cis_enabled instance_metadata_options login_as_non_root rds_instances
    on_demand_base_capacity on_demand_percentage_above_base_capacity spot_instance_pools spot_instance_remedy
    compensate_with_on_demand system_disk_categories system_disk_performance_level system_disk_provisioned_iops
    system_disk_bursting_enabled system_disk_encrypt_algorithm system_disk_snapshot_policy_id`
      .split(/\s+/)
      .map((key) => [key, [`scaling_group.${key}`]]),
  ),
  'scaling_config.type': ['auto_scaling.type'],
  'scaling_config.is_bond_eip': ['auto_scaling.is_bond_eip'],
  'scaling_config.eip_bandwidth': ['auto_scaling.eip_bandwidth'],
  'scaling_config.eip_internet_charge_type': ['auto_scaling.eip_internet_charge_type'],
  'management.auto_repair_policy': ['management.auto_repair_policy'],
  'management.auto_upgrade_policy': ['management.auto_upgrade_policy'],
  'management.auto_vul_fix_policy': ['management.auto_vul_fix_policy'],
  'management.max_unavailable': ['management.upgrade_config.max_unavailable'],
  'management.surge': ['management.upgrade_config.surge'],
  'management.surge_percentage': ['management.upgrade_config.surge_percentage'],
  resource_group_id: ['nodepool_info.resource_group_id'],
  type: ['nodepool_info.type'],
  eflo_node_group: ['eflo_node_group'],
  auto_mode: ['auto_mode', { enable: true }],
  tee_config: ['tee_config'],
  deployment_set_id: ['scaling_group.deploymentset_id'],
  private_pool_options: ['scaling_group.private_pool_options', { id: 'eap-1', match_criteria: 'Target' }],
  system_disk_kms_key: ['scaling_group.system_disk_kms_key_id'],
  runtime_version: ['kubernetes_config.runtime_version'],
  node_name_mode: ['kubernetes_config.node_name_mode'],
  pre_user_data: ['kubernetes_config.pre_user_data'],
}

/** Keys in small letters and without underscores, so that the kubelet's spelling equals Terraform's. */
const folded = (value: unknown) =>
  JSON.parse(JSON.stringify(value).replace(/"[^"]+":/g, (key) => key.toLowerCase().replaceAll('_', '')))

describe('a node pool', () => {
  let specs: Spec[]
  const ids: string[] = []
  beforeAll(async () => {
    const [group] = (await b.controls.inventory()).filter(({ type }) => type === 'security-group')
    specs = FULL_POOLS.map((spec, index) => (index === 0 ? { ...spec, security_group_ids: [group.id] } : spec))
    b.sent.length = 0
    for (const [index, spec] of specs.entries()) ids.push(await b.create(`wired-${index}`, spec))
  })

  it('has a trace for every argument but its place and those of an upgrade, of KMS or of attaching, which other files follow', () => {
    const traced = [
      ...Object.keys(POOL_TRACES),
      'kubelet_configuration',
      'containerd_config',
      'kms_encrypted_password',
      'kms_encryption_context',
      'upgrade_policy',
      'rolling_policy',
      'instances',
      'format_disk',
      'keep_instance_name',
    ]
    const untraced = leavesOf(shapeOf(poolFields)).filter(({ path }) => !traced.some((root) => isWithin(path, root)))
    expect(untraced.map(({ path }) => path)).toEqual(['cluster_id'])
  })

  it.each([
    ['kubelet_configuration', POOL, 'node_config.kubelet_configuration'],
    ['containerd_config', 'ModifyNodePoolNodeConfig', 'containerd_config'],
  ])('sends every field of %s', (path, action, at) => {
    const given = specs[3][path]
    expect(Object.keys(given)).toEqual(fieldAt(shapeOf(poolFields), path).fields.map(({ key }) => key))
    expect(folded(sentValues(action, at).find(Boolean))).toEqual(folded(given))
  })

  it('comes back from each export as it is', async () => {
    for (const [index, id] of ids.entries()) {
      for (const { format, spec } of await b.exports(id)) {
        // A secret is exported as a variable, which has no value here.
        const { password: _password, user_data: _script, pre_user_data: _early, ...known } = spec
        expect((await b.plan(`wired-${index}`, known)).changes, format).toEqual([])
      }
    }
  })

  it.each(Object.entries(POOL_TRACES))('sends %s', (path, [at, sent]) => {
    const index = specs.findIndex((spec) => valueAt(spec, path) !== undefined)
    expect(index).not.toBe(-1)
    expect(sentValues(POOL, at)[index]).toEqual(sent ?? valueAt(specs[index], path))
  })

  it('gives its nodes the names asked for, and unsets what is taken out of it', async () => {
    expect((await b.nodes(ids[3]))[0].name).toMatch(/^web-10\.0\.[\d.]+\.example$/)
    const keys =
      `deployment_set_id private_pool_options scaling_policy node_name_mode rds_instances on_demand_base_capacity
      spot_instance_pools spot_instance_remedy system_disk_categories system_disk_performance_level system_disk_kms_key
      system_disk_provisioned_iops system_disk_bursting_enabled system_disk_snapshot_policy_id containerd_config`.split(
        /\s+/,
      )
    const nested = {
      kubelet_configuration: { max_pods: null },
      management: { surge: null },
      scaling_config: { is_bond_eip: null, eip_bandwidth: null, eip_internet_charge_type: null },
    }
    const plan = await b.edit(ids[3], { ...Object.fromEntries(keys.map((key) => [key, null])), ...nested })
    expect(sentences(plan)).toContain('Changes the settings of the kubelet and containerd on 1 node')
    await b.succeed(plan)
    const { spec, drift } = await b.pool(ids[3])
    const paths = [...keys, 'kubelet_configuration.max_pods', 'management.surge', 'scaling_config.is_bond_eip']
    expect([drift, paths.filter((path) => valueAt(spec, path) !== undefined)]).toEqual([[], []])
    expect(spec).toMatchObject({ kubelet_configuration: { kube_api_qps: 14 }, management: { max_unavailable: 3 } })
  })

  it('hands all that it has to its successor, but for what the edit takes out', async () => {
    const { spec: before } = await b.pool(ids[3])
    await b.succeed(await b.edit(ids[3], { login_as_non_root: null, kubelet_configuration: { event_burst: null } }))
    const expected = withoutPaths(before, ['login_as_non_root', 'kubelet_configuration.event_burst'])
    expect((await b.pool(ids[3])).spec).toEqual({ ...expected, runtime_version: '2.1.5' })
  })
})
