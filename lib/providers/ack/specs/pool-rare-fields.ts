import * as z from 'zod'
import { field, text } from '@/lib/core/field'
import { flag, optional, shortText, textList, wholeNumber } from './optional'
import { script } from './rules'

const placement = { group: 'Size and placement', rare: true } as const
const machines = { group: 'Machines', rare: true } as const
const access = { group: 'Network and login', rare: true } as const
const billing = { group: 'Billing', rare: true } as const
const replaces = { effect: 'replace' } as const
const cores = { unit: 'vCPU', implied: 0 }
const memory = { unit: 'GiB', implied: 0 }

const instancePattern = z.strictObject({
  instance_family_level: field(shortText, {
    label: 'Family level',
    help: 'EnterpriseLevel, or EntryLevel for shared cores.',
    default: 'EnterpriseLevel',
  }),
  cores: optional(wholeNumber, 'Cores', 'Exactly this many.', cores),
  min_cpu_cores: optional(wholeNumber, 'Fewest cores', 'With the most cores, a range.', cores),
  max_cpu_cores: optional(wholeNumber, 'Most cores', 'At most four times the fewest.', cores),
  memory: optional(z.number().min(0), 'Memory', 'Exactly this much.', memory),
  min_memory_size: optional(z.number().min(0), 'Least memory', 'With the most memory, a range.', memory),
  max_memory_size: optional(z.number().min(0), 'Most memory', 'At most four times the least.', memory),
  cpu_architectures: optional(textList, 'Architectures', 'X86 or ARM.'),
  instance_categories: optional(textList, 'Categories', 'Such as General-purpose or Compute-optimized.'),
  instance_type_families: optional(textList, 'Families', 'Such as ecs.g8i.'),
  excluded_instance_types: optional(textList, 'Excluded types', 'A type, or a whole family as in ecs.c6.*.'),
})

const privatePool = z.strictObject({
  private_pool_options_match_criteria: optional(
    z.enum(['Open', 'Target', 'None']),
    'Reservation to use',
    'Open takes any that fits, and Target only the one named.',
    { implied: 'None' },
  ),
  private_pool_options_id: optional(
    shortText,
    'Reservation',
    'The id of an elasticity assurance or a capacity reservation.',
  ),
})

const lingjunGroup = z.strictObject({
  cluster_id: optional(shortText, 'Lingjun cluster', 'The id of the Lingjun cluster.'),
  group_id: optional(shortText, 'Lingjun group', 'The id of the node group in it.'),
})

const nodeNameMode = text(
  /^(nodeip|default|customized,[\w.-]*,(ip|\d+),[\w.-]*)$/,
  'Must be as in customized,web-,ip,.example: a prefix, the word ip, and a suffix.',
)

/** What few pools set. The form shows each once it is searched for or has a value. */
export const rarePoolFields = {
  resource_group_id: optional(
    shortText,
    'Resource group',
    'The id of the resource group that the pool and its new machines are in.',
    { ...placement, filled: true },
  ),
  deployment_set_id: optional(shortText, 'Deployment set', 'Spreads new machines over physical hosts.', placement),
  private_pool_options: optional(
    privatePool,
    'Reserved capacity',
    'Takes new machines from capacity that the account has reserved.',
    placement,
  ),
  scaling_policy: optional(
    z.enum(['release', 'recycle']),
    'Machines that are scaled away',
    'release deletes them. recycle only stops them, so they come back sooner and their disks stay billed.',
    { ...placement, implied: 'release', placeholder: 'release' },
  ),
  type: optional(shortText, 'Pool type', 'ess for ECS machines, or lingjun.', {
    ...placement,
    effect: 'refused',
    implied: 'ess',
    placeholder: 'ess',
  }),
  eflo_node_group: optional(lingjunGroup, 'Lingjun nodes', 'Where a pool of the type lingjun takes its nodes.', {
    ...placement,
    effect: 'refused',
  }),
  auto_mode: optional(
    z.strictObject({
      enabled: flag('Auto Mode', 'In a cluster with Auto Mode, Alibaba then chooses most settings itself.'),
    }),
    'Auto Mode',
    'Hands the pool over to Alibaba.',
    { ...placement, ...replaces },
  ),
  instance_patterns: optional(
    z.array(instancePattern).max(10),
    'Instance patterns',
    'Lets Alibaba pick types by their size, in place of a list of types.',
    machines,
  ),
  image_id: optional(
    shortText,
    'Image',
    "One exact image, of Alibaba's or of your own. Unset: the newest of the operating system.",
    { ...machines, filled: true },
  ),
  runtime_version: optional(
    shortText,
    'Container runtime version',
    'For new nodes. Unset: the one that goes with the Kubernetes version.',
    { ...machines, filled: true },
  ),
  node_name_mode: optional(
    nodeNameMode,
    'Node and host names',
    'With customized,web-,ip,.example a new node is named web-10.0.0.5.example.',
    { ...machines, implied: 'nodeip', accept: (mode) => (mode === 'default' ? 'nodeip' : mode) },
  ),
  pre_user_data: optional(
    script,
    'Script before joining',
    'Runs on each new node before it is set up. Files give it in base64.',
    { ...machines, secret: true, multiline: true, encoding: 'base64' },
  ),
  soc_enabled: flag('MLPS hardening', "Hardens the system to China's Multi-Level Protection Scheme.", {
    ...machines,
    ...replaces,
  }),
  cis_enabled: flag(
    'CIS hardening',
    'Hardens the system to the CIS benchmark. Alibaba has deprecated it in favour of the hardened system.',
    { ...machines, ...replaces },
  ),
  tee_config: optional(
    z.strictObject({ tee_enable: flag('Confidential computing', 'Sets nodes up for Intel SGX enclaves.') }),
    'Trusted execution',
    'For instance types that have it.',
    { ...machines, ...replaces },
  ),
  instance_metadata_options: optional(
    z.strictObject({
      http_tokens: optional(
        z.enum(['optional', 'required']),
        'Metadata tokens',
        'With required, the metadata service answers only requests that carry a token.',
        { implied: 'optional', placeholder: 'optional' },
      ),
    }),
    'Instance metadata',
    "How a node's programs reach the ECS metadata service.",
    { ...access, ...replaces },
  ),
  kms_encrypted_password: optional(
    z.base64().max(8192),
    'Root password, encrypted',
    'A ciphertext of KMS, in place of a password. It is decrypted for each call, and never stored plain.',
    { ...access, writeOnly: true },
  ),
  kms_encryption_context: optional(
    z.record(shortText, shortText),
    'Encryption context',
    'What the password was encrypted with, if anything.',
    { ...access, writeOnly: true },
  ),
  login_as_non_root: flag('Log in as ecs-user', 'The password or key pair is for ecs-user, and not for root.', {
    ...access,
    ...replaces,
  }),
  rds_instances: optional(
    textList,
    'RDS instances',
    "New nodes are added to these databases' lists of allowed addresses.",
    { ...access, unordered: true },
  ),
  on_demand_base_capacity: optional(
    z.int().min(0).max(1000),
    'Regular machines first',
    'In a Spot pool, this many machines are always pay-as-you-go.',
    { ...billing, implied: 0 },
  ),
  on_demand_percentage_above_base_capacity: optional(
    z.int().min(0).max(100),
    'Regular share of the rest',
    'In a Spot pool, the share of further machines that is pay-as-you-go.',
    { ...billing, unit: '%', filled: true },
  ),
  spot_instance_pools: optional(
    z.int().min(0).max(10),
    'Spot types in use',
    'Spreads Spot machines over this many of the cheapest types.',
    { ...billing, implied: 0 },
  ),
  spot_instance_remedy: flag(
    'Replace Spot machines early',
    'Starts another as soon as Alibaba gives notice for one.',
    billing,
  ),
  compensate_with_on_demand: optional(
    z.boolean(),
    'Fall back from Spot',
    'With COST_OPTIMIZED, buys pay-as-you-go machines when there are no Spot ones.',
    { ...billing, filled: true },
  ),
}
