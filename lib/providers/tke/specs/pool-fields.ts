import * as z from 'zod'
import { field, text } from '@/lib/core/field'
import { kubernetesKey, kubernetesValue, TAINT_EFFECTS } from '@/lib/core/values'
import { clusterField, vpcField } from './instance-fields'
import { launchFields } from './launch-fields'
import * as values from './values'

const size = z.int().min(0).max(2000)
const sizing = { group: 'Size', common: true, role: 'operator' } as const
const scaling = { group: 'Scaling group', filled: true } as const
const scriptMeta = { secret: true, multiline: true, encoding: 'base64', accept: values.acceptWrappedBase64 } as const

const taint = z.strictObject({
  key: field(kubernetesKey, { label: 'Key', help: 'What a pod’s toleration must name.' }),
  value: field(kubernetesValue.optional(), { label: 'Value', help: 'What the toleration must equal, if anything.' }),
  effect: field(z.enum(TAINT_EFFECTS), {
    label: 'Effect',
    help: 'NoExecute also evicts running pods that do not tolerate it.',
  }),
})

const annotation = z.strictObject({
  name: field(kubernetesKey, { label: 'Name', help: 'The annotation’s key.' }),
  value: field(z.string().max(4096).optional(), { label: 'Value', help: 'Any text.' }),
})

const nodeConfig = z.strictObject({
  mount_target: field(values.absolutePath.optional(), {
    label: 'Data disk mount point',
    help: 'The pool’s single data disk is formatted and mounted here.',
    group: 'Disks',
    placeholder: 'Not mounted',
    effect: 'replace',
    writeOnly: true,
  }),
  docker_graph_path: field(values.absolutePath.optional(), {
    label: 'Container data path',
    help: 'Where the container runtime keeps images and layers.',
    placeholder: '/var/lib/docker',
  }),
  extra_args: field(z.array(text(/^[a-z][a-z0-9-]*=.+$/, 'Must be name=value, without leading dashes.')).optional(), {
    label: 'Kubelet arguments',
    help: 'Such as max-pods=64. Tencent turns this on for an account on request.',
  }),
  pre_start_user_script: field(values.script.optional(), {
    ...scriptMeta,
    label: 'Script before set-up',
    help: 'Runs before TKE sets the node up.',
  }),
  user_data: field(values.script.optional(), {
    ...scriptMeta,
    label: 'Start-up script',
    help: 'Runs once Kubernetes is up on the node, and must be safe to run again.',
  }),
})

export const poolFields = z.strictObject({
  cluster_id: clusterField,
  subnet_ids: field(z.array(values.idOf('subnet')).min(1).max(100), {
    label: 'Subnets',
    help: 'Subnets of the cluster’s VPC. Each lies in one zone, so these choose the zones too.',
    group: 'Placement',
    effect: 'replace',
    common: true,
    choices: { catalog: 'subnets', given: ['cluster_id'] },
  }),
  vpc_id: vpcField,
  desired_capacity: field(size.optional(), {
    ...sizing,
    label: 'Nodes',
    help: 'The total over all zones. With autoscaling on, the autoscaler moves it from here.',
    placeholder: 'The minimum',
    filled: true,
  }),
  min_size: field(size, { ...sizing, label: 'Minimum', help: 'Holds even while autoscaling is off.', unit: 'nodes' }),
  max_size: field(size, { ...sizing, label: 'Maximum', help: 'Holds even while autoscaling is off.', unit: 'nodes' }),
  enable_auto_scale: field(z.boolean().optional(), {
    label: 'Autoscaling',
    help: 'Adds nodes for pods that cannot be scheduled, and removes idle ones.',
    group: 'Size',
    common: true,
    default: true,
    filled: true,
  }),
  auto_scaling_config: field(launchFields, {
    label: 'Machines',
    help: 'What Auto Scaling buys. A change made in place reaches new machines only.',
    group: 'Machine',
  }),
  node_os: field(z.string().max(128).optional(), {
    label: 'Operating system',
    help: 'A public image’s name or a custom image’s id. A change reaches new machines only.',
    group: 'Machine',
    placeholder: 'The cluster’s',
    filled: true,
    choices: { catalog: 'images' },
  }),
  labels: field(z.record(kubernetesKey, kubernetesValue).optional(), {
    label: 'Labels',
    help: 'Kubernetes labels on every node of the pool, present ones included.',
    group: 'Kubernetes',
  }),
  taints: field(z.array(taint).optional(), {
    label: 'Taints',
    help: 'Keep pods off every node of the pool unless they tolerate them.',
    group: 'Kubernetes',
    unordered: true,
  }),
  annotations: field(z.array(annotation).optional(), {
    label: 'Annotations',
    help: 'Kubernetes annotations on the pool’s nodes.',
    group: 'Kubernetes',
    unordered: true,
  }),
  unschedulable: field(z.boolean().optional(), {
    label: 'Join cordoned',
    help: 'New nodes take no pods until someone uncordons them.',
    group: 'Kubernetes',
    default: false,
    filled: true,
    accept: values.acceptZeroOrOne,
  }),
  node_config: field(nodeConfig.optional(), {
    label: 'Node set-up',
    help: 'How TKE prepares each new node.',
    group: 'Kubernetes',
  }),
  multi_zone_subnet_policy: field(z.enum(['PRIORITY', 'EQUALITY']).optional(), {
    ...scaling,
    label: 'Spread',
    help: 'PRIORITY fills the first subnet that has stock. EQUALITY spreads machines over all of them.',
    default: 'PRIORITY',
  }),
  retry_policy: field(z.enum(['IMMEDIATE_RETRY', 'INCREMENTAL_INTERVALS', 'NO_RETRY']).optional(), {
    ...scaling,
    label: 'After a failed launch',
    help: 'Try five times at once, keep trying at growing intervals, or stop.',
    default: 'IMMEDIATE_RETRY',
  }),
  termination_policies: field(
    z
      .array(z.enum(['OLDEST_INSTANCE', 'NEWEST_INSTANCE']))
      .max(1)
      .optional(),
    {
      ...scaling,
      label: 'Remove first',
      help: 'Which machines go when the pool shrinks.',
      default: ['OLDEST_INSTANCE'],
    },
  ),
  default_cooldown: field(z.int().min(0).max(3600).optional(), {
    ...scaling,
    label: 'Cooldown',
    help: 'How long the group ignores alarms after it has scaled.',
    unit: 'seconds',
    default: 300,
  }),
  tags: field(values.tags.optional(), {
    label: 'Tags',
    help: 'Tencent Cloud tags on the pool, which its new machines inherit.',
    group: 'Lifecycle',
  }),
  deletion_protection: field(z.boolean().optional(), {
    label: 'Deletion protection',
    help: 'While it is on, the pool can be neither deleted nor replaced.',
    group: 'Lifecycle',
    default: false,
    filled: true,
  }),
  delete_keep_instance: field(z.boolean().optional(), {
    label: 'Keep machines on delete',
    help: 'Deleting the pool then takes its machines out of the cluster, and leaves them running and billing.',
    group: 'Lifecycle',
    local: true,
  }),
})

export type PoolSpec = z.infer<typeof poolFields>
