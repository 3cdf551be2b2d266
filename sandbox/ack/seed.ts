import type { Fleet } from '../kit/emulator'
import { addMachine } from './attach'
import { addCluster } from './cluster-create'
import { newPublicAddress } from './eip-actions'
import { REGIONS } from './offer'
import { addPool } from './pool-config'
import type { CreatePoolBody } from './pool-schema'
import { grow } from './scaling'
import { type Cloud, type Cluster, machinesOf, type NetworkResource, type Pool, save } from './state'

const HOME = 'cn-hongkong'
const NODES_PER_POOL = 500
const POOLS_PER_CLUSTER = 5

interface Network {
  region_id: string
  vpcid: string
  vswitch_ids: string[]
}

const resource = (id: string, name: string, region: string): NetworkResource => ({
  id,
  name,
  region,
  tags: {},
  readyAt: 0,
})

/** `vpc-NAME`, with `vsw-NAME-b` and so on: one for each zone. */
function addNetwork(cloud: Cloud, name: string, region: string, base: string): Network {
  const vpc = save(cloud.vpcs, { ...resource(`vpc-${name}`, name, region), cidr: `${base}.0.0/16` }).id
  const vswitches = (REGIONS[region]?.zones ?? []).map((zone, index) => {
    const label = `${name}-${zone.at(-1)}`
    return save(cloud.vswitches, {
      ...resource(`vsw-${label}`, label, region),
      vpc,
      zone,
      cidr: `${base}.${16 * index}.0/20`,
    })
  })
  return { region_id: region, vpcid: vpc, vswitch_ids: vswitches.map(({ id }) => id) }
}

function addGateway(
  cloud: Cloud,
  name: string,
  { region_id: region, vpcid: vpc, vswitch_ids: vswitches }: Network,
): void {
  const [table, address] = [`stb-${name}`, newPublicAddress(cloud)]
  const gateway = save(cloud.gateways, {
    ...resource(`ngw-${name}`, name, region),
    vpc,
    vswitch: vswitches[0] ?? '',
    table,
  })
  save(cloud.eips, {
    ...resource(`eip-${name}`, name, region),
    address,
    bandwidth: 100,
    charge: 'PayByTraffic',
    boundTo: gateway.id,
  })
  for (const vswitch of vswitches) {
    save(cloud.snatEntries, { ...resource(vswitch.replace('vsw', 'snat'), name, region), table, vswitch, address })
  }
}

function runningCluster(cloud: Cloud, name: string, network: Network, traits: Partial<Cluster> = {}): Cluster {
  const cluster = addCluster(cloud, {
    ...network,
    name,
    cluster_type: 'ManagedKubernetes',
    cluster_spec: 'ack.pro.small',
    kubernetes_version: '1.34.3-aliyun.1',
    container_cidr: '172.16.0.0/14',
    service_cidr: '172.21.0.0/20',
    addons: [{ name: 'flannel' }, { name: 'cluster-autoscaler' }],
  })
  return save(cloud.clusters, cluster, { state: 'running', ...traits })
}

function runningPool(
  cloud: Cloud,
  cluster: Cluster,
  name: string,
  group: Partial<CreatePoolBody['scaling_group']>,
  more: Partial<CreatePoolBody> = {},
): Pool {
  const pool = addPool(cloud, cluster, {
    ...more,
    nodepool_info: { name },
    scaling_group: {
      image_type: cluster.type === 'Kubernetes' ? 'AliyunLinux3' : 'AliyunLinux3ContainerOptimized',
      vswitch_ids: cluster.vswitches,
      instance_types: ['ecs.g7.xlarge'],
      instance_charge_type: 'PostPaid',
      system_disk_category: 'cloud_essd',
      multi_az_policy: 'BALANCE',
      key_pair: 'operations',
      ...group,
    },
  })
  grow(cloud, pool, 'running')
  return pool
}

function addDedicatedCluster(cloud: Cloud): void {
  const network = addNetwork(cloud, 'payments', 'ap-southeast-1', '10.20')
  const traits = {
    type: 'Kubernetes',
    spec: '',
    version: '1.32.7-aliyun.1',
    proxyMode: 'iptables',
    isProtected: true,
  } as const
  const cluster = runningCluster(cloud, 'payments', network, traits)
  addGateway(cloud, 'payments', network)

  // Masters belong to no pool, but are machines like any other.
  const scaffold = runningPool(cloud, cluster, 'masters', { desired_size: 3, instance_types: ['ecs.c6.xlarge'] })
  cloud.pools.delete(scaffold.id)
  save(cloud.clusters, cluster, { masters: scaffold.machines })
  for (const [index, master] of machinesOf(cloud, cluster.masters).entries()) {
    save(cloud.machines, master, { name: `master-0${index + 1}-k8s-for-cs-${cluster.id}` })
  }

  const labels = Object.entries({ team: 'payments', env: 'production' }).map(([key, value]) => ({ key, value }))
  const auto_scaling = { enable: true, min_instances: 4, max_instances: 12 }
  const api = runningPool(
    cloud,
    cluster,
    'api',
    { instance_types: ['ecs.c7.2xlarge'] },
    { auto_scaling, kubernetes_config: { labels } },
  )
  for (const machine of machinesOf(cloud, api.machines.slice(-1))) save(cloud.machines, machine, { isSick: true })
  runningPool(cloud, cluster, 'ingress', {
    desired_size: 2,
    internet_max_bandwidth_out: 50,
    internet_charge_type: 'PayByTraffic',
  })
  const ledger = runningPool(
    cloud,
    cluster,
    'ledger',
    {
      desired_size: 3,
      instance_types: ['ecs.r7.2xlarge'],
      instance_charge_type: 'PrePaid',
      period: 1,
      period_unit: 'Month',
    },
    { kubernetes_config: { labels, taints: [{ key: 'dedicated', value: 'ledger', effect: 'NoSchedule' }] } },
  )
  save(cloud.pools, ledger, { version: '1.31.9-aliyun.1' })
}

function addFleet(cloud: Cloud, { nodes, poolSize = NODES_PER_POOL }: Fleet): void {
  for (let number = 1, left = nodes; left > 0; number += 1) {
    const name = `fleet-${number}`
    const cluster = runningCluster(cloud, name, addNetwork(cloud, name, HOME, `10.${100 + (number % 100)}`), {
      nodeMask: '26',
    })
    for (let index = 1; index <= POOLS_PER_CLUSTER && left > 0; index += 1, left -= poolSize) {
      runningPool(cloud, cluster, `workers-${index}`, { desired_size: Math.min(left, poolSize) })
    }
  }
}

export function seed(cloud: Cloud, fleet: Fleet): void {
  const network = addNetwork(cloud, 'demo', HOME, '10.0')
  addGateway(cloud, 'demo', network)
  runningPool(cloud, runningCluster(cloud, 'demo', network), 'default-nodepool', { desired_size: 3 })
  addDedicatedCluster(cloud)
  // A network with no cluster and no gateway, for building in.
  addNetwork(cloud, 'shared', HOME, '10.40')
  // A machine in no pool, for attaching.
  addMachine(cloud, { name: 'spare', vswitch: 'vsw-demo-b', dataDisks: 1 })
  addFleet(cloud, fleet)
}
