import { expect } from 'vitest'

const list = (value) => [value]
const number = (value) => Number(value)
const named = (map) => Object.entries(map).map(([Name, Value]) => ({ Name, Value }))
const tagged = (map) => [
  ...Object.entries(map).map(([Key, Value]) => ({ Key, Value })),
  expect.objectContaining({ Key: 'nodeyard-request' }),
]

/** It picks the instance type, or stays in Nodeyard, and is not sent itself. */
export const NOT_SENT = null

const RUN = 'RunInstancePara'
const SETTINGS = 'InstanceAdvancedSettings'
const GROUP = 'AutoScalingGroupPara'
const LAUNCH = 'LaunchConfigurePara'

const instance = {
  cluster_id: 'ClusterId',
  zone_id: `${RUN}.Placement.Zone`,
  subnet_id: `${RUN}.VirtualPrivateCloud.SubnetId`,
  vpc_id: `${RUN}.VirtualPrivateCloud.VpcId`,
  is_vpc_gateway: `${RUN}.VirtualPrivateCloud.AsVpcGateway`,
  instance_type: `${RUN}.InstanceType`,
  cpu: NOT_SENT,
  mem: NOT_SENT,
  cvm_type: `${RUN}.InstanceChargeType`,
  period: `${RUN}.InstanceChargePrepaid.Period`,
  root_size: `${RUN}.SystemDisk.DiskSize`,
  root_type: `${RUN}.SystemDisk.DiskType`,
  storage_size: `${RUN}.DataDisks.0.DiskSize`,
  storage_type: `${RUN}.DataDisks.0.DiskType`,
  bandwidth: `${RUN}.InternetAccessible.InternetMaxBandwidthOut`,
  bandwidth_type: `${RUN}.InternetAccessible.InternetChargeType`,
  require_wan_ip: `${RUN}.InternetAccessible.PublicIpAssigned`,
  sg_id: [`${RUN}.SecurityGroupIds`, list],
  key_id: [`${RUN}.LoginSettings.KeyIds`, list],
  password: `${RUN}.LoginSettings.Password`,
  mount_target: `${SETTINGS}.MountTarget`,
  docker_graph_path: `${SETTINGS}.DockerGraphPath`,
  unschedulable: [`${SETTINGS}.Unschedulable`, number],
  user_script: `${SETTINGS}.UserScript`,
}

const disk = (given) => ({
  DiskType: given.disk_type,
  DiskSize: given.disk_size,
  DeleteWithInstance: given.delete_with_instance,
  Encrypt: given.encrypt,
})

const launch = {
  instance_type: [LAUNCH, (type) => expect.toSatisfy((sent) => (sent.InstanceType ?? sent.InstanceTypes[0]) === type)],
  backup_instance_types: [`${LAUNCH}.InstanceTypes`, (types) => [expect.any(String), ...types]],
  cam_role_name: `${LAUNCH}.CamRoleName`,
  enhanced_security_service: `${LAUNCH}.EnhancedService.SecurityService.Enabled`,
  enhanced_monitor_service: `${LAUNCH}.EnhancedService.MonitorService.Enabled`,
  instance_charge_type: `${LAUNCH}.InstanceChargeType`,
  instance_charge_type_prepaid_period: `${LAUNCH}.InstanceChargePrepaid.Period`,
  instance_charge_type_prepaid_renew_flag: `${LAUNCH}.InstanceChargePrepaid.RenewFlag`,
  spot_max_price: `${LAUNCH}.InstanceMarketOptions.SpotOptions.MaxPrice`,
  spot_instance_type: `${LAUNCH}.InstanceMarketOptions.SpotOptions.SpotInstanceType`,
  system_disk_type: `${LAUNCH}.SystemDisk.DiskType`,
  system_disk_size: `${LAUNCH}.SystemDisk.DiskSize`,
  data_disk: [`${LAUNCH}.DataDisks`, (disks) => disks.map(disk)],
  orderly_security_group_ids: `${LAUNCH}.SecurityGroupIds`,
  internet_max_bandwidth_out: `${LAUNCH}.InternetAccessible.InternetMaxBandwidthOut`,
  internet_charge_type: `${LAUNCH}.InternetAccessible.InternetChargeType`,
  public_ip_assigned: `${LAUNCH}.InternetAccessible.PublicIpAssigned`,
  key_ids: `${LAUNCH}.LoginSettings.KeyIds`,
  password: `${LAUNCH}.LoginSettings.Password`,
}

const pool = {
  cluster_id: 'ClusterId',
  subnet_ids: `${GROUP}.SubnetIds`,
  vpc_id: `${GROUP}.VpcId`,
  desired_capacity: `${GROUP}.DesiredCapacity`,
  min_size: `${GROUP}.MinSize`,
  max_size: `${GROUP}.MaxSize`,
  multi_zone_subnet_policy: `${GROUP}.MultiZoneSubnetPolicy`,
  retry_policy: `${GROUP}.RetryPolicy`,
  termination_policies: `${GROUP}.TerminationPolicies`,
  default_cooldown: `${GROUP}.DefaultCooldown`,
  enable_auto_scale: 'EnableAutoscale',
  node_os: 'NodePoolOs',
  labels: ['Labels', named],
  taints: [
    'Taints',
    (taints) => taints.map(({ key, value = '', effect }) => ({ Key: key, Value: value, Effect: effect })),
  ],
  annotations: ['Annotations', (items) => items.map(({ name, value }) => ({ Name: name, Value: value }))],
  tags: ['Tags', tagged],
  deletion_protection: 'DeletionProtection',
  delete_keep_instance: NOT_SENT,
  unschedulable: [`${SETTINGS}.Unschedulable`, number],
  'node_config.mount_target': `${SETTINGS}.MountTarget`,
  'node_config.docker_graph_path': `${SETTINGS}.DockerGraphPath`,
  'node_config.extra_args': `${SETTINGS}.ExtraArgs.Kubelet`,
  'node_config.pre_start_user_script': `${SETTINGS}.PreStartUserScript`,
  'node_config.user_data': `${SETTINGS}.UserScript`,
  ...Object.fromEntries(Object.entries(launch).map(([key, place]) => [`auto_scaling_config.${key}`, place])),
}

const cluster = {
  cluster_deploy_type: 'ClusterType',
  cluster_version: 'ClusterBasicSettings.ClusterVersion',
  cluster_level: 'ClusterBasicSettings.ClusterLevel',
  auto_upgrade_cluster_level: 'ClusterBasicSettings.AutoUpgradeClusterLevel.IsAutoUpgrade',
  cluster_os: 'ClusterBasicSettings.ClusterOs',
  cluster_desc: 'ClusterBasicSettings.ClusterDescription',
  project_id: 'ClusterBasicSettings.ProjectId',
  vpc_id: 'ClusterBasicSettings.VpcId',
  tags: ['ClusterBasicSettings.TagSpecification.0.Tags', tagged],
  cluster_cidr: 'ClusterCIDRSettings.ClusterCIDR',
  service_cidr: 'ClusterCIDRSettings.ServiceCIDR',
  eni_subnet_ids: 'ClusterCIDRSettings.EniSubnetIds',
  cluster_max_pod_num: 'ClusterCIDRSettings.MaxNodePodNum',
  cluster_max_service_num: 'ClusterCIDRSettings.MaxClusterServiceNum',
  container_runtime: 'ClusterAdvancedSettings.ContainerRuntime',
  network_type: 'ClusterAdvancedSettings.NetworkType',
  cluster_ipvs: 'ClusterAdvancedSettings.IPVS',
  deletion_protection: 'ClusterAdvancedSettings.DeletionProtection',
}

/** Where each field must appear in the create request. A pair also says how its value is written there. */
export const WIRE = { 'tke-instance': instance, 'tke-node-pool': pool, 'tke-cluster': cluster }
