import type { KindFormats } from '@/lib/core/formats'
import { withoutPaths } from '@/lib/core/json'
import { TERRAFORM_SETTINGS, writeTerraformCluster } from './formats-cluster'
import { clusterAssumptions, componentDefaults, place, poolAssumptions, withDataDiskDefaults } from './formats-defaults'
import { olderPoolSpellings } from './formats-deprecated'
import { clusterUnsupported } from './formats-unsupported'

const source = 'aliyun/alicloud'

export const poolFormats: KindFormats = {
  place,
  terraform: {
    ...poolAssumptions,
    olderSpellings: olderPoolSpellings,
    placeArgument: 'region',
    read: withDataDiskDefaults,
    type: 'alicloud_cs_kubernetes_node_pool',
    source,
    names: ['node_pool_name', 'name'],
    renamed: { desired_size: ['desired_size', 'node_count'] },
    write: (spec) =>
      spec.scaling_config ? { ...spec, scaling_config: { enable: true, ...(spec.scaling_config as object) } } : spec,
    excluded: ({ instances, scaling_config }) =>
      instances
        ? [
            scaling_config
              ? { path: 'instances', message: 'Terraform refuses it beside scaling_config.' }
              : { path: 'desired_size', message: 'Terraform refuses it beside instances.' },
          ]
        : [],
    // Terraform would attach the machines of an imported pool once more, which installs them anew.
    unreadable: ({ instances }) => (instances ? ['instances'] : []),
    importId: ({ id, clusterId }) => `${clusterId}:${id}`,
    fromState(spec) {
      const prepaid =
        spec.instance_charge_type === 'PrePaid' ? [] : ['period', 'period_unit', 'auto_renew', 'auto_renew_period']
      return withoutPaths(spec, [...prepaid, ...(spec.scaling_config ? ['desired_size'] : [])])
    },
  },
}

export const clusterFormats: KindFormats = {
  place,
  kubevela: {
    defaults: componentDefaults,
    type: 'alibaba-ack',
    renamed: { region_id: ['customRegion', 'region', 'region_id'] },
    // The component has none of these, though an application that is only meant for Nodeyard may set them.
    unwritten: [
      'cluster_spec',
      'upgrade_channel',
      'endpoint_public_access',
      'deletion_protection',
      'key_name',
      'vpc_id',
      ...TERRAFORM_SETTINGS,
    ],
  },
  terraform: {
    ...clusterAssumptions,
    unsupported: clusterUnsupported,
    placeArgument: 'region',
    type: 'alicloud_cs_managed_kubernetes',
    source,
    names: ['name'],
    renamed: {
      k8s_version: ['version'],
      k8s_pod_cidr: ['pod_cidr'],
      k8s_service_cidr: ['service_cidr'],
      vswitch_ids: ['vswitch_ids', 'worker_vswitch_ids'],
      endpoint_public_access: ['slb_internet_enabled'],
      upgrade_channel: ['operation_policy'],
    },
    write: writeTerraformCluster,
    // Terraform makes the network and the workers as resources of their own.
    absent: [
      ...['region_id', 'k8s_name_prefix', 'number_format', 'writeConnectionSecretToRef'],
      ...['k8s_worker_number', 'worker_instance_types', 'cpu_core_count', 'memory_size', 'cpu_policy'],
      ...['install_cloud_monitor', 'password', 'key_name', 'master_instance_types', 'enable_ssh'],
      ...['vpc_id', 'vpc_name', 'vpc_cidr', 'vswitch_cidrs', 'vswitch_name_prefix', 'zone_id'],
    ],
    importId: ({ id }) => id,
  },
}
