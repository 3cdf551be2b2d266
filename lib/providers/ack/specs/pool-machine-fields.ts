import * as z from 'zod'
import { field, text } from '@/lib/core/field'
import type { Json, Spec } from '@/lib/core/json'
import { diskFields } from './pool-disk-fields'
import { distinct, password, script } from './rules'

const machines = { group: 'Machines' } as const
const access = { group: 'Network and login' } as const
const billing = { group: 'Billing' } as const
const prepaid = { ...billing, when: (spec: Spec) => spec.instance_charge_type === 'PrePaid' }
/** Terraform takes 0 for a period that is not set, and modules write that for a pool that is not prepaid. */
const period = { ...prepaid, accept: (value: Json) => (value === 0 || value === '0' ? '' : value) }

/** The template for new nodes. Alibaba applies a change here to nodes that it creates afterwards. */
export const machineFields = {
  image_type: field(text(/^[\w .-]{1,64}$/, 'Must be an image type, such as ContainerOS.').optional(), {
    ...machines,
    label: 'Operating system',
    help: 'The image that new nodes start from. Unset: a container-optimised one for the architecture of the types.',
    placeholder: 'Alibaba Cloud Linux, container-optimised',
    filled: true,
    choices: { catalog: 'image-types', given: ['cluster_id'] },
  }),
  runtime_name: field(z.string().max(64).optional(), {
    ...machines,
    label: 'Container runtime',
    help: 'Every current Kubernetes version takes containerd.',
    default: 'containerd',
    filled: true,
  }),
  install_cloud_monitor: field(z.boolean().optional(), {
    ...machines,
    label: 'CloudMonitor agent',
    help: "Installs Alibaba's monitoring agent on new nodes.",
    default: true,
    filled: true,
  }),
  user_data: field(script.optional(), {
    ...machines,
    label: 'Start-up script',
    help: 'Runs on each new node once it has joined the cluster. Files give it in base64.',
    secret: true,
    multiline: true,
    encoding: 'base64',
  }),
  security_hardening_os: field(z.boolean().optional(), {
    ...machines,
    label: 'Hardened system',
    help: "Applies Alibaba's security baseline to the operating system.",
    effect: 'replace',
    filled: true,
  }),
  ram_role_name: field(z.string().max(64).optional(), {
    ...machines,
    label: 'RAM role',
    help: 'The role that the nodes act as.',
    placeholder: "The cluster's worker role",
    effect: 'replace',
    filled: true,
  }),
  tags: field(z.record(z.string().min(1).max(128), z.string().max(128)).optional(), {
    ...machines,
    label: 'ECS tags',
    help: 'Tags on new machines, for bills and policies. Kubernetes does not see them.',
  }),
  ...diskFields,
  security_group_ids: field(distinct(text(/^sg-[a-z0-9-]+$/, 'Must start with sg-.'), 10).optional(), {
    ...access,
    label: 'Security groups',
    help: "Unset: the cluster's own security group.",
    unordered: true,
    filled: true,
    choices: { catalog: 'security-groups', given: ['cluster_id'] },
  }),
  internet_max_bandwidth_out: field(z.int().min(0).max(100).optional(), {
    ...access,
    label: 'Public bandwidth',
    help: 'Above 0, each new node gets a public IP with this much outbound bandwidth.',
    unit: 'Mbit/s',
    placeholder: '0',
    filled: true,
  }),
  internet_charge_type: field(z.enum(['PayByTraffic', 'PayByBandwidth']).optional(), {
    ...access,
    label: 'Public traffic billing',
    help: 'Pay for the data sent, or for the bandwidth.',
    default: 'PayByTraffic',
    filled: true,
    when: (spec) => Number(spec.internet_max_bandwidth_out) > 0,
  }),
  key_name: field(z.string().max(128).optional(), {
    ...access,
    label: 'SSH key pair',
    help: 'An ECS key pair for logging in to new nodes, in place of a password.',
    choices: { catalog: 'key-pairs', given: ['cluster_id'] },
  }),
  password: field(password.optional(), {
    ...access,
    label: 'Root password',
    help: 'There is no default: with neither this nor a key pair, nodes have no login.',
    secret: true,
  }),
  instance_charge_type: field(z.enum(['PostPaid', 'PrePaid']).optional(), {
    ...billing,
    label: 'Billing',
    help: 'PostPaid is by the hour. PrePaid machines are bought for a period, and outlive their pool until it ends.',
    default: 'PostPaid',
    filled: true,
  }),
  period: field(z.int().min(1).max(60).optional(), {
    ...period,
    label: 'Period',
    help: 'How many weeks or months each machine is bought for.',
    default: 1,
  }),
  period_unit: field(z.enum(['Month', 'Week']).optional(), {
    ...prepaid,
    label: 'Period unit',
    help: 'What the period and the renewal period count.',
    default: 'Month',
  }),
  auto_renew: field(z.boolean().optional(), {
    ...prepaid,
    label: 'Renew automatically',
    help: 'Buys each machine again when its period ends.',
    default: false,
  }),
  auto_renew_period: field(z.int().min(1).max(60).optional(), {
    ...period,
    label: 'Renewal period',
    help: 'How many weeks or months each renewal buys.',
    default: 1,
  }),
  spot_strategy: field(z.enum(['NoSpot', 'SpotAsPriceGo', 'SpotWithPriceLimit']).optional(), {
    ...billing,
    label: 'Spot machines',
    help: 'Spot machines cost less, and Alibaba may take them back at five minutes of notice.',
    placeholder: 'NoSpot',
    filled: true,
  }),
  spot_price_limit: field(
    z
      .array(
        z.strictObject({
          instance_type: field(z.string(), { label: 'Instance type', help: "One of the pool's types." }),
          price_limit: field(z.number().positive(), { label: 'Highest price', help: 'For one machine and hour.' }),
        }),
      )
      .max(10)
      .optional(),
    {
      ...billing,
      label: 'Spot price limits',
      help: 'The most that you will pay for each instance type.',
      unordered: true,
      when: (spec) => spec.spot_strategy === 'SpotWithPriceLimit',
    },
  ),
}
