import { isoTime } from '../kit/values'
import { expiryOf, machineStatus } from './ecs-actions'
import { DEFAULT_RESOURCE_GROUP, imageIdOf } from './offer'
import { type Cloud, type Machine, machinesOf, type Pool, save } from './state'

function statusOf(cloud: Cloud, pool: Pool): object {
  const machines = machinesOf(cloud, pool.machines)
  const tally = (test: (machine: Machine) => boolean | undefined): number => machines.filter(test).length
  return {
    state: pool.state,
    total_nodes: machines.length,
    healthy_nodes: tally((machine) => machine.state === 'running' && !machine.isSick),
    serving_nodes: tally((machine) => machine.state === 'running'),
    initial_nodes: tally((machine) => machine.state === 'initial'),
    removing_nodes: tally((machine) => machine.state === 'removing'),
    offline_nodes: tally((machine) => machine.isSick),
    failed_nodes: 0,
  }
}

/** The listing leaves out `instance_metadata_options`, which only the detail has. */
export function poolView(cloud: Cloud, pool: Pool, isListed = false): Record<string, unknown> {
  const { scaling_group: group, auto_scaling: scaling } = pool.config
  return {
    ...pool.config,
    nodepool_info: {
      nodepool_id: pool.id,
      name: pool.name,
      type: 'ess',
      resource_group_id: DEFAULT_RESOURCE_GROUP,
      ...pool.config.nodepool_info,
      is_default: pool.name === 'default-nodepool',
      region_id: cloud.clusters.get(pool.cluster)?.region,
      created: isoTime(pool.created),
    },
    scaling_group: {
      period: 0,
      period_unit: '',
      auto_renew: false,
      auto_renew_period: 0,
      key_pair: '',
      internet_charge_type: '',
      system_disk_performance_level: '',
      deploymentset_id: '',
      soc_enabled: false,
      cis_enabled: false,
      spot_instance_remedy: false,
      private_pool_options: { id: '', match_criteria: '' },
      ...group,
      instance_metadata_options: isListed ? undefined : { http_tokens: 'optional', ...group.instance_metadata_options },
      data_disks: group.data_disks?.map((disk) => ({
        performance_level: disk.category === 'cloud_essd' ? 'PL1' : '',
        kms_key_id: '',
        provisioned_iops: 0,
        ...disk,
      })),
      image_id: imageIdOf(group),
      desired_size: scaling.enable ? undefined : pool.target,
      login_password: group.login_password ? '********' : '',
      scaling_group_id: `asg-${pool.id.slice(2, 22)}`,
      security_group_id: group.security_group_ids?.[0],
      platform: 'AliyunLinux',
    },
    node_components: [{ name: 'kubelet', version: pool.version }],
    status: statusOf(cloud, pool),
  }
}

/** The view that a caller gets, which uses up one scripted state. */
export function servedPoolView(cloud: Cloud, pool: Pool, isListed = false): object {
  const view = poolView(cloud, pool, isListed)
  const state = pool.script?.states.shift()
  if (!state) return view
  const nodes = save(cloud.pools, pool).script?.nodes
  return { ...view, status: { state, total_nodes: nodes, healthy_nodes: nodes, serving_nodes: nodes } }
}

export const nodeName = (machine: Machine): string => machine.nodeName ?? `${machine.region}.${machine.address}`

export function nodeView(machine: Machine, pool: string | undefined): object {
  const isUp = machine.state !== 'initial'
  return {
    instance_id: machine.id,
    instance_name: machine.name,
    instance_role: pool ? 'Worker' : 'Master',
    instance_type: machine.type,
    image_id: machine.image,
    instance_status: machineStatus(machine),
    instance_charge_type: machine.charge,
    spot_strategy: machine.spot,
    node_name: isUp ? nodeName(machine) : '',
    host_name: `iZ${machine.id.slice(2)}Z`,
    nodepool_id: pool ?? '',
    ip_address: [machine.address],
    state: machine.state,
    node_status: !isUp ? 'Unknown' : machine.isSick ? 'NotReady' : 'Ready',
    error_message: machine.isSick ? 'The kubelet stopped posting its status.' : '',
    creation_time: isoTime(machine.created),
    expired_time: expiryOf(machine),
    source: machine.isAttached ? 'ess_attach' : pool ? 'ess' : 'ROS',
    is_aliyun_node: true,
  }
}
