import type * as z from 'zod'
import { those } from '@/lib/core/consequences'
import { refuse } from '@/lib/core/field'
import { defineKind, type LoadedChoices, MAX_PREVIEWED_NODES, type Preview, type Verb } from '@/lib/core/kind'
import { machineDifference } from '@/lib/core/outdated'
import { type Problem, warningAt } from '@/lib/core/problem'
import { checkWithinBounds } from '@/lib/core/size-control'
import { REPLACE_NODE } from '@/lib/core/verbs'
import { count, listWords } from '@/lib/core/words'
import { poolBillables } from './billables'
import { poolFormats } from './formats'
import { type PoolSpec, poolFields } from './pool-fields'
import { poolModel } from './pool-model'
import { previewNodes } from './preview'
import { isReservedLabel, isReservedTag, poolName } from './rules'

const PERIODS = { Week: [1, 2, 3, 4], Month: [1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 24, 36, 48, 60] }
const RENEWALS = { Week: [1, 2, 3], Month: [1, 2, 3, 6, 12, 24, 36, 48, 60] }

function billingRules(spec: PoolSpec, context: z.RefinementCtx): void {
  if (spec.spot_strategy === 'SpotWithPriceLimit' && !spec.spot_price_limit) {
    refuse(context, 'spot_price_limit', 'Required with SpotWithPriceLimit.')
  }
  if (spec.instance_charge_type !== 'PrePaid') return
  const unit = spec.period_unit ?? 'Month'
  for (const [path, allowed] of [
    ['period', PERIODS[unit]],
    ['auto_renew_period', RENEWALS[unit]],
  ] as const) {
    const value = spec[path]
    if (value === undefined || allowed.includes(value)) continue
    refuse(context, path, `In ${unit.toLowerCase()}s, it must be ${listWords(allowed.map(String), 'or', 20)}.`)
  }
  if (spec.scaling_config) refuse(context, 'instance_charge_type', 'An autoscaled pool must be PostPaid.')
  if (spec.spot_strategy && spec.spot_strategy !== 'NoSpot')
    refuse(context, 'spot_strategy', 'Spot machines are never prepaid.')
}

function keyRules(spec: PoolSpec, context: z.RefinementCtx): void {
  for (const path of ['labels', 'taints'] as const) {
    const identities = (spec[path] ?? []).map((entry) => `${entry.key} ${'effect' in entry ? entry.effect : ''}`)
    const repeated = identities.findIndex((identity, index) => identities.indexOf(identity) < index)
    if (repeated >= 0) refuse(context, `${path}.${repeated}.key`, 'This key is already in the list.')
  }
  const keys = { labels: spec.labels?.map(({ key }) => key), tags: Object.keys(spec.tags ?? {}) }
  for (const [path, given] of Object.entries(keys)) {
    const reserved = given?.find(path === 'labels' ? isReservedLabel : isReservedTag)
    if (reserved) refuse(context, path, `The key ${reserved} is reserved. Choose another.`)
  }
}

function crossRules(spec: PoolSpec, context: z.RefinementCtx): void {
  const { scaling_config: bounds } = spec
  if (bounds && bounds.min_size > bounds.max_size) {
    refuse(context, 'scaling_config.max_size', `Must be at least the fewest nodes, ${bounds.min_size}.`)
  }
  if (spec.password && spec.key_name) refuse(context, 'key_name', 'Give a password or a key pair, not both.')
  if (spec.kms_encrypted_password && (spec.password || spec.key_name))
    refuse(context, 'kms_encrypted_password', 'Give only one of this, a password and a key pair.')
  if (
    (spec.password || spec.kms_encrypted_password) &&
    (spec.image_type === 'ContainerOS' || spec.management?.enable)
  ) {
    refuse(context, 'password', 'ContainerOS and managed pools take a key pair, and no password.')
  }
  const hasMachines =
    spec.instance_types || spec.instance_patterns || spec.auto_mode?.enabled || spec.type === 'lingjun'
  if (!hasMachines) refuse(context, 'instance_types', 'Required.')
  if (spec.soc_enabled && spec.security_hardening_os)
    refuse(context, 'soc_enabled', 'Choose this or the hardened system, not both.')
  billingRules(spec, context)
  keyRules(spec, context)
}

function review({ spec }: { spec: PoolSpec }): Problem[] {
  if (!spec.scaling_config || spec.desired_size === undefined) return []
  return [warningAt('desired_size', 'The autoscaler sets the size while autoscaling is on.')]
}

function preview({ spec, choices }: { spec: PoolSpec; choices: LoadedChoices }): Preview {
  const { scaling_config: bounds, instances = [] } = spec
  const total = Math.max(bounds?.min_size ?? spec.desired_size ?? 0, instances.length)
  const places = (choices.vswitch_ids ?? [])
    .filter(({ value, facts }) => spec.vswitch_ids?.includes(value) ?? facts?.ofCluster)
    .map(({ value, facts }) => ({ vswitch: value, zone: String(facts?.zone) }))
  const zones = new Set(places.map(({ zone }) => zone)).size
  const size = bounds ? `${bounds.min_size} to ${count(bounds.max_size, 'node')}, autoscaled` : count(total, 'node')
  const isEven = (spec.multi_az_policy ?? 'BALANCE') === 'BALANCE'
  return {
    summary: [
      size,
      ...those(instances.length > 0 ? `${instances.length} attached` : zones > 0 && `in ${count(zones, 'zone')}`),
    ].join(', '),
    total,
    nodes: [
      ...instances.map((name) => ({ name, zone: null })),
      ...previewNodes(total - instances.length, isEven ? places : [], spec.instance_types?.[0]),
    ].slice(0, MAX_PREVIEWED_NODES),
  }
}

const unavailable: Verb['unavailable'] = ({ state }) =>
  state === 'removing' ? 'It is already being removed.' : undefined

export const poolKind = defineKind<PoolSpec>({
  id: 'ack-node-pool',
  provider: 'ack',
  category: 'pool',
  label: 'ACK node pool',
  help: 'A group of like ECS machines in an ACK cluster.',
  name: poolName,
  schema: poolFields.superRefine(crossRules),
  formats: poolFormats,
  groups: [
    'Size and placement',
    'Machines',
    'Disks',
    'Kubernetes',
    'Kubelet and containerd',
    'Network and login',
    'Billing',
    'Upgrades',
  ],
  versionPath: 'upgrade_policy.kubernetes_version',
  scopePaths: ['cluster_id'],
  clusterPath: 'cluster_id',
  boundPaths: {
    cluster: [
      'vswitch_ids',
      'security_group_ids',
      'upgrade_policy',
      'rolling_policy.node_names',
      'runtime_version',
      'image_id',
      'kubelet_configuration.cluster_dns',
      'deployment_set_id',
      'private_pool_options',
      'eflo_node_group',
      'rds_instances',
      'instances',
    ],
    account: [
      'key_name',
      'ram_role_name',
      'resource_group_id',
      'kms_encrypted_password',
      'system_disk_kms_key',
      'system_disk_snapshot_policy_id',
      'data_disks.*.kms_key_id',
      'data_disks.*.snapshot_id',
      'data_disks.*.auto_snapshot_policy_id',
    ],
  },
  pool: poolModel,
  billed: poolBillables,
  sizeControl: {
    autoscaling: 'scaling_config',
    bounds: ['min_size', 'max_size'],
    counts: ['desired_size'],
    outOfBounds: ({ scaling_config: bounds, desired_size }) =>
      bounds?.max_size ? checkWithinBounds('desired_size', desired_size, bounds.min_size, bounds.max_size) : [],
  },
  replacement: 'successor',
  maxNameLength: 63,
  verbs: [
    {
      id: 'remove-node',
      machine: 'removed',
      label: 'Remove node',
      help: 'Drains the node, releases its machine unless that is prepaid or attached, and makes the pool one smaller.',
      target: 'node',
      role: 'editor',
      unavailable,
    },
    { ...REPLACE_NODE, unavailable },
  ],
  review,
  preview,
  outdated: (spec, { machineType: type, facts }) =>
    // An attached machine was never made from the pool's settings.
    facts.attached
      ? undefined
      : machineDifference(
          { type, billing: facts.instance_charge_type },
          { types: spec.instance_types ?? [], billing: spec.instance_charge_type },
        ),
  unowned: ({ scaling_config, management }) => [
    ...(scaling_config ? ['desired_size'] : []),
    ...(management?.enable && management.auto_upgrade
      ? ['upgrade_policy.kubernetes_version', 'runtime_version', 'image_id']
      : []),
  ],
})
