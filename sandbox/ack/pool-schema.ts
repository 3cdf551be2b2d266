import * as z from 'zod'
import { kubeletConfig, partialObject } from './node-config-schema'
import { IMAGES } from './offer'

// The bodies of CreateClusterNodePool and ModifyClusterNodePool. Of the fields that the definition marks as
// deprecated, only those that Alibaba's Terraform provider still sends are taken.

export const tag = z.strictObject({ key: z.string().min(1).max(128), value: z.string().max(128).optional() })
const name = z.string().min(1).max(63)
const label = z.strictObject({ key: z.string().min(1), value: z.string().max(63).optional() })
const size = z.int().min(0).max(2000)

const password = z
  .string()
  .min(8)
  .max(30)
  .refine((text) => [/[A-Z]/, /[a-z]/, /\d/, /[^A-Za-z\d]/].filter((kind) => kind.test(text)).length >= 3)

const kubernetesConfig = partialObject({
  cms_enabled: z.boolean(),
  cpu_policy: z.enum(['none', 'static']),
  labels: z.array(label),
  taints: z.array(label.extend({ effect: z.enum(['NoSchedule', 'NoExecute', 'PreferNoSchedule']).optional() })),
  node_name_mode: z.string().regex(/^(nodeip|customized,[^,]*,[^,]+,[^,]*)$/),
  pre_user_data: z.base64(),
  user_data: z.base64(),
  runtime: z.literal('containerd'),
  runtime_version: z.string(),
  unschedulable: z.boolean(),
})

const dataDisk = partialObject({
  category: z.string(),
  size: z.int().min(40).max(32768),
  encrypted: z.enum(['true', 'false']),
  performance_level: z.enum(['PL0', 'PL1', 'PL2', 'PL3']),
  kms_key_id: z.string(),
  auto_snapshot_policy_id: z.string(),
  auto_format: z.boolean(),
  bursting_enabled: z.boolean(),
  device: z.string().regex(/^\/dev\/xvd[b-z]$/),
  disk_name: z.string().min(2).max(128),
  file_system: z.enum(['ext4', 'xfs']),
  mount_target: z.string(),
  provisioned_iops: z.int().min(0).max(50_000),
  snapshot_id: z.string(),
})

const instancePattern = partialObject({
  cores: z.int(),
  min_cpu_cores: z.int(),
  max_cpu_cores: z.int(),
  memory: z.number(),
  min_memory_size: z.number(),
  max_memory_size: z.number(),
  instance_family_level: z.enum(['EntryLevel', 'EnterpriseLevel', 'CreditEntryLevel']),
  cpu_architectures: z.array(z.enum(['X86', 'ARM'])),
  instance_categories: z.array(z.string()),
  instance_type_families: z.array(z.string()),
  excluded_instance_types: z.array(z.string()),
})

const scalingGroup = partialObject({
  vswitch_ids: z.array(z.string()).min(1).max(8),
  instance_types: z.array(z.string()).max(10),
  instance_patterns: z.array(instancePattern),
  desired_size: size,
  instance_charge_type: z.enum(['PostPaid', 'PrePaid']),
  period: z.int().min(1).max(60),
  period_unit: z.enum(['Month', 'Week']),
  auto_renew: z.boolean(),
  auto_renew_period: z.int().min(1).max(60),
  spot_strategy: z.enum(['NoSpot', 'SpotWithPriceLimit', 'SpotAsPriceGo']),
  spot_price_limit: z.array(z.strictObject({ instance_type: z.string(), price_limit: z.string() })),
  image_id: z.string(),
  image_type: z.enum([...IMAGES.map((image) => image.image_type), 'Custom']),
  system_disk_category: z.string(),
  system_disk_size: z.int().min(20).max(2048),
  system_disk_encrypted: z.boolean(),
  system_disk_performance_level: z.enum(['PL0', 'PL1', 'PL2', 'PL3']),
  system_disk_categories: z.array(z.string()),
  system_disk_bursting_enabled: z.boolean(),
  system_disk_provisioned_iops: z.int().min(0).max(50_000),
  system_disk_encrypt_algorithm: z.literal('aes-256'),
  system_disk_kms_key_id: z.string(),
  system_disk_snapshot_policy_id: z.string(),
  on_demand_base_capacity: z.int().min(0).max(1000),
  on_demand_percentage_above_base_capacity: z.int().min(0).max(100),
  spot_instance_pools: z.int().min(0).max(10),
  spot_instance_remedy: z.boolean(),
  compensate_with_on_demand: z.boolean(),
  private_pool_options: partialObject({ id: z.string(), match_criteria: z.enum(['Open', 'Target', 'None']) }),
  resource_pool_options: partialObject({ strategy: z.string(), private_pool_ids: z.array(z.string()) }),
  data_disks: z.array(dataDisk).max(16),
  internet_charge_type: z.enum(['PayByBandwidth', 'PayByTraffic']),
  internet_max_bandwidth_out: z.int().min(0).max(100),
  key_pair: z.string(),
  login_password: password,
  multi_az_policy: z.enum(['PRIORITY', 'COST_OPTIMIZED', 'BALANCE']),
  scaling_policy: z.enum(['release', 'recycle']),
  security_group_ids: z.array(z.string()),
  deploymentset_id: z.string(),
  rds_instances: z.array(z.string()),
  tags: z.array(tag).max(20),
})

const autoScaling = partialObject({
  enable: z.boolean(),
  min_instances: size,
  max_instances: size,
  type: z.enum(['cpu', 'gpu', 'gpushare', 'spot']),
  is_bond_eip: z.boolean(),
  eip_bandwidth: z.int().min(1).max(500),
  eip_internet_charge_type: z.enum(['PayByBandwidth', 'PayByTraffic']),
})
const management = partialObject({
  enable: z.boolean(),
  auto_repair: z.boolean(),
  auto_upgrade: z.boolean(),
  auto_vul_fix: z.boolean(),
  auto_repair_policy: partialObject({ restart_node: z.boolean(), approval_required: z.boolean() }),
  auto_upgrade_policy: partialObject({ auto_upgrade_kubelet: z.boolean() }),
  auto_vul_fix_policy: partialObject({
    restart_node: z.boolean(),
    vul_level: z.string(),
    exclude_packages: z.string(),
  }),
  upgrade_config: partialObject({
    max_unavailable: z.int().min(1).max(1000),
    surge: z.int(),
    surge_percentage: z.int(),
  }),
})
const shared = { kubernetes_config: kubernetesConfig.optional(), management: management.optional() }

export const createPoolBody = z.strictObject({
  ...shared,
  nodepool_info: z.strictObject({
    name,
    type: z.enum(['ess', 'lingjun']).optional(),
    resource_group_id: z.string().optional(),
  }),
  auto_scaling: autoScaling.optional(),
  auto_mode: partialObject({ enable: z.boolean() }).optional(),
  tee_config: partialObject({ tee_enable: z.boolean() }).optional(),
  eflo_node_group: partialObject({ cluster_id: z.string(), group_id: z.string() }).optional(),
  node_config: partialObject({ kubelet_configuration: kubeletConfig }).optional(),
  scaling_group: scalingGroup
    .extend(
      partialObject({
        ram_role_name: z.string(),
        security_hardening_os: z.boolean(),
        login_as_non_root: z.boolean(),
        soc_enabled: z.boolean(),
        cis_enabled: z.boolean(),
        instance_metadata_options: partialObject({ http_tokens: z.enum(['optional', 'required']) }),
      }).shape,
    )
    .required({ vswitch_ids: true, instance_charge_type: true }),
})

export const modifyPoolBody = z.strictObject({
  ...shared,
  nodepool_info: partialObject({ name, resource_group_id: z.string() }).optional(),
  auto_scaling: autoScaling.optional(),
  scaling_group: scalingGroup.optional(),
  update_nodes: z.boolean().optional(),
  concurrency: z.boolean().optional(),
})

export const attachBody = z.strictObject({
  instances: z.array(z.string()).min(1).max(100),
  format_disk: z.boolean().optional(),
  keep_instance_name: z.boolean().optional(),
  password: password.optional(),
})

export type CreatePoolBody = z.infer<typeof createPoolBody>
export type PoolConfig = Omit<CreatePoolBody, 'nodepool_info' | 'node_config'> &
  Required<Pick<CreatePoolBody, 'auto_scaling' | 'management' | 'kubernetes_config'>> & {
    nodepool_info?: { type?: string; resource_group_id?: string }
    node_config?: { kubelet_configuration?: object; containerd_config?: object }
  }
