const base64 = (text: string) => Buffer.from(text).toString('base64')

export const ZONES = ['ap-guangzhou-3', 'ap-guangzhou-4', 'ap-guangzhou-6']
const SUBNETS = ['subnet-demo0003', 'subnet-demo0004', 'subnet-demo0006']

export const launch = { instance_type: 'S5.MEDIUM4', orderly_security_group_ids: ['sg-demo0001'] }

export const pool = (size: number, change = {}) => ({
  cluster_id: 'demo',
  subnet_ids: SUBNETS,
  multi_zone_subnet_policy: 'EQUALITY',
  desired_capacity: size,
  min_size: 0,
  max_size: 300,
  enable_auto_scale: false,
  auto_scaling_config: launch,
  ...change,
})

export const instance = (change = {}) => ({
  cluster_id: 'demo',
  zone_id: 'ap-guangzhou-4',
  subnet_id: 'subnet-demo0004',
  instance_type: 'S5.MEDIUM4',
  ...change,
})

/** Between them, the specs of each kind set every field. */
const fullInstance = {
  cluster_id: 'cls-demo0001',
  zone_id: 'ap-guangzhou-6',
  subnet_id: 'subnet-demo0006',
  vpc_id: 'vpc-demo0001',
  instance_type: 'S5.LARGE16',
  cpu: 4,
  mem: 16,
  cvm_type: 'PREPAID',
  period: 3,
  root_size: 70,
  root_type: 'CLOUD_SSD',
  storage_size: 120,
  storage_type: 'CLOUD_HSSD',
  mount_target: '/mnt/data',
  bandwidth: 7,
  bandwidth_type: 'BANDWIDTH_PREPAID',
  require_wan_ip: true,
  is_vpc_gateway: true,
  sg_id: 'sg-demo0002',
  password: 'Marker7Kq2Zx',
  unschedulable: true,
  docker_graph_path: '/mnt/data/images',
  user_script: base64('#!/bin/sh\necho marker-of-the-script\n'),
}

export const FULL_INSTANCES = [
  fullInstance,
  instance({
    key_id: 'skey-demo0002',
    bandwidth: 3,
    bandwidth_type: 'BANDWIDTH_POSTPAID_BY_HOUR',
    require_wan_ip: false,
  }),
]

export const FULL_POOLS = [
  {
    cluster_id: 'cls-demo0001',
    subnet_ids: ['subnet-demo0007', 'subnet-demo0006'],
    vpc_id: 'vpc-demo0001',
    desired_capacity: 2,
    min_size: 1,
    max_size: 7,
    enable_auto_scale: false,
    auto_scaling_config: {
      instance_type: 'S5.LARGE8',
      backup_instance_types: ['SA5.LARGE8', 'S5.LARGE16'],
      cam_role_name: 'node-role',
      enhanced_security_service: false,
      enhanced_monitor_service: false,
      instance_charge_type: 'SPOTPAID',
      spot_max_price: '0.45',
      spot_instance_type: 'one-time',
      system_disk_type: 'CLOUD_SSD',
      system_disk_size: 80,
      data_disk: [{ disk_type: 'CLOUD_HSSD', disk_size: 90, delete_with_instance: true, encrypt: true }],
      orderly_security_group_ids: ['sg-demo0002', 'sg-demo0001'],
      internet_max_bandwidth_out: 9,
      internet_charge_type: 'BANDWIDTH_POSTPAID_BY_HOUR',
      public_ip_assigned: true,
      password: 'Marker9Wd4Yv',
    },
    node_os: 'ubuntu22.04x86_64',
    labels: { team: 'data', 'example.com/empty': '' },
    taints: [
      { key: 'gpu', value: 'no', effect: 'PreferNoSchedule' },
      { key: 'batch', effect: 'NoSchedule' },
    ],
    annotations: [{ name: 'example.com/owner', value: 'Data team' }],
    unschedulable: true,
    node_config: {
      mount_target: '/mnt/data',
      docker_graph_path: '/mnt/data/images',
      extra_args: ['max-pods=32'],
      pre_start_user_script: base64('echo before'),
      user_data: base64('echo after'),
    },
    multi_zone_subnet_policy: 'EQUALITY',
    retry_policy: 'INCREMENTAL_INTERVALS',
    termination_policies: ['NEWEST_INSTANCE'],
    default_cooldown: 120,
    tags: { project: 'apollo' },
  },
  pool(0, {
    delete_keep_instance: true,
    deletion_protection: false,
    auto_scaling_config: {
      ...launch,
      instance_charge_type: 'PREPAID',
      instance_charge_type_prepaid_period: 6,
      instance_charge_type_prepaid_renew_flag: 'NOTIFY_AND_AUTO_RENEW',
      key_ids: ['skey-demo0002'],
    },
  }),
]

export const FULL_CLUSTERS = [
  {
    cluster_version: '1.28.3',
    cluster_level: 'L20',
    auto_upgrade_cluster_level: false,
    cluster_deploy_type: 'MANAGED_CLUSTER',
    cluster_os: 'ubuntu22.04x86_64',
    container_runtime: 'containerd',
    cluster_desc: 'For the data team',
    project_id: 17,
    vpc_id: 'vpc-demo0001',
    cluster_cidr: '172.24.0.0/16',
    cluster_max_pod_num: 32,
    cluster_max_service_num: 1024,
    cluster_ipvs: false,
    tags: { project: 'apollo' },
    deletion_protection: false,
  },
  {
    vpc_id: 'vpc-demo0001',
    network_type: 'VPC-CNI',
    service_cidr: '172.25.0.0/20',
    eni_subnet_ids: ['subnet-demo0004'],
  },
]
