import * as z from 'zod'
import { field } from '@/lib/core/field'
import { isObject, type Json } from '@/lib/core/json'
import { kubernetesKey, kubernetesValue, TAINT_EFFECTS } from '@/lib/core/values'
import { flag, optional, zeroIsUnset } from './optional'
import { attachFields } from './pool-attach-fields'
import { machineFields } from './pool-machine-fields'
import { nodeConfigFields } from './pool-node-config-fields'
import { rarePoolFields } from './pool-rare-fields'
import { upgradeFields } from './pool-upgrade-fields'
import { instanceTypes, MAX_POOL_NODES, vswitchIds } from './rules'

const size = z.int().min(0).max(MAX_POOL_NODES)
const kubernetes = { group: 'Kubernetes' } as const

const keyAndValue = {
  key: field(kubernetesKey, {
    label: 'Key',
    help: 'A name of up to 63 characters, with an optional prefix and slash.',
  }),
  value: field(kubernetesValue.optional(), { label: 'Value', help: 'May be empty.' }),
}

const taint = z.strictObject({
  ...keyAndValue,
  effect: field(z.enum(TAINT_EFFECTS), {
    label: 'Effect',
    help: 'NoExecute also evicts the pods that are already there.',
    default: 'NoSchedule',
  }),
})

/** Terraform's block has an `enable` switch. Here the block's presence is that switch. */
function withoutSwitch(value: Json): Json {
  const block = Array.isArray(value) && value.length === 1 ? value[0] : value
  if (!isObject(block) || block.enable === undefined) return value
  const { enable, ...bounds } = block
  return String(enable) === 'false' ? [] : bounds
}

const labelsFromMap = (value: Json): Json =>
  isObject(value) && value.key === undefined
    ? Object.entries(value).map(([key, item]) => ({ key, value: item }))
    : value

export const poolFields = z.strictObject({
  cluster_id: field(z.string().max(128), {
    label: 'Cluster',
    help: "The cluster's id or name.",
    group: 'Size and placement',
    common: true,
    effect: 'refused',
    choices: { catalog: 'clusters' },
  }),
  instance_types: field(instanceTypes.optional(), {
    label: 'Instance types',
    help: 'In order of preference: Alibaba falls back to the next when one is out of stock. Required, unless there are instance patterns.',
    group: 'Machines',
    common: true,
    choices: { catalog: 'instance-types', given: ['cluster_id'] },
  }),
  desired_size: field(size.optional(), {
    label: 'Nodes',
    help: 'The total, over all zones, with any attached machines.',
    unit: 'nodes',
    group: 'Size and placement',
    common: true,
    default: 2,
    role: 'operator',
    filled: true,
    when: (spec) => spec.scaling_config === undefined && spec.instances === undefined,
  }),
  scaling_config: field(
    z
      .strictObject({
        min_size: field(size, { label: 'Fewest nodes', help: 'The total, over all zones.', unit: 'nodes', default: 0 }),
        max_size: field(size, { label: 'Most nodes', help: 'The total, over all zones.', unit: 'nodes' }),
        type: optional(
          z.enum(['cpu', 'gpu', 'gpushare', 'spot']),
          'Kind of machine',
          'Tells the autoscaler what the instance types are.',
          { rare: true, implied: 'cpu', placeholder: 'cpu' },
        ),
        is_bond_eip: flag('Elastic IP for each node', 'Alibaba has deprecated it in favour of public bandwidth.', {
          rare: true,
        }),
        eip_bandwidth: optional(z.int().min(1).max(500), 'Elastic IP bandwidth', 'Of each such address.', {
          rare: true,
          unit: 'Mbit/s',
          ...zeroIsUnset(5),
        }),
        eip_internet_charge_type: optional(
          z.enum(['PayByBandwidth', 'PayByTraffic']),
          'Elastic IP billing',
          'Pay for the bandwidth, or for the data sent.',
          { rare: true, implied: 'PayByBandwidth' },
        ),
      })
      .optional(),
    {
      label: 'Autoscaling',
      help: 'Alibaba adds and removes nodes as pods need them, within these bounds.',
      group: 'Size and placement',
      common: true,
      toggle: true,
      role: 'operator',
      accept: withoutSwitch,
    },
  ),
  vswitch_ids: field(vswitchIds.optional(), {
    label: 'vSwitches',
    help: "Where nodes take their addresses, and so which zones they are in. Unset: the cluster's own.",
    group: 'Size and placement',
    common: true,
    filled: true,
    choices: { catalog: 'vswitches', given: ['cluster_id'], checkboxes: true },
  }),
  multi_az_policy: field(z.enum(['BALANCE', 'PRIORITY', 'COST_OPTIMIZED']).optional(), {
    label: 'Spread over zones',
    help: 'BALANCE spreads evenly, PRIORITY fills vSwitches in order, and COST_OPTIMIZED takes the cheapest.',
    group: 'Size and placement',
    default: 'BALANCE',
    filled: true,
  }),
  labels: field(z.array(z.strictObject(keyAndValue)).optional(), {
    ...kubernetes,
    label: 'Node labels',
    help: 'Set on the nodes that exist, and on new ones.',
    unordered: true,
    accept: labelsFromMap,
  }),
  taints: field(z.array(taint).optional(), {
    ...kubernetes,
    label: 'Taints',
    help: 'Keep away pods that do not tolerate them. Set on the nodes that exist, and on new ones.',
    unordered: true,
  }),
  cpu_policy: field(z.enum(['none', 'static']).optional(), {
    ...kubernetes,
    label: 'CPU policy',
    help: 'With static, a Guaranteed pod that asks for whole cores has them to itself.',
    default: 'none',
    filled: true,
  }),
  unschedulable: field(z.boolean().optional(), {
    ...kubernetes,
    label: 'Join cordoned',
    help: 'New nodes take no pods until someone uncordons them.',
    filled: true,
  }),
  ...upgradeFields,
  ...machineFields,
  ...nodeConfigFields,
  ...rarePoolFields,
  ...attachFields,
})

export type PoolSpec = z.infer<typeof poolFields>
