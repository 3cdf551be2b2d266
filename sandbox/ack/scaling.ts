import { prefixOf } from '../kit/ranges'
import { freeAddresses } from './addresses'
import { newPublicAddress } from './eip-actions'
import { imageIdOf, instanceType, typesOf } from './offer'
import {
  type Cloud,
  type Cluster,
  digest,
  type Machine,
  machinesOf,
  type Pool,
  poolsOf,
  save,
  type Task,
} from './state'

export function roomForNodes(cloud: Cloud, cluster: Cluster): number {
  if (cluster.podVswitches) return Number.POSITIVE_INFINITY
  const present = poolsOf(cloud, cluster.id).reduce((sum, pool) => sum + pool.machines.length, cluster.masters.length)
  return 2 ** (Number(cluster.nodeMask) - prefixOf(cluster.pods)) - present
}

/** Starts machines, evenly over the pool's vSwitches, until it has its target. Answers why some could not start. */
export function grow(cloud: Cloud, pool: Pool, state: Machine['state']): Task['error'] {
  const cluster = cloud.clusters.get(pool.cluster)
  const missing = pool.target - pool.machines.length
  if (!cluster || missing <= 0) return undefined
  const group = pool.config.scaling_group
  const neighbours = cloud.machines.values().filter((machine) => machine.vpc === cluster.vpc)
  const used = new Set(neighbours.map((machine) => machine.address))
  const own = machinesOf(cloud, pool.machines)
  const places = group.vswitch_ids
    .flatMap((id) => cloud.vswitches.get(id) ?? [])
    .map((vswitch) => ({
      vswitch,
      addresses: freeAddresses(vswitch.cidr, used),
      machines: own.filter((machine) => machine.vswitch === vswitch.id).length,
    }))
  const type = typesOf(group).find((id) => !instanceType(id)?.retired) ?? ''
  const [mode, prefix, , suffix] = pool.config.kubernetes_config.node_name_mode?.split(',') ?? []
  const batch = cloud.next('machines')
  const room = roomForNodes(cloud, cluster)
  let error: Task['error']
  if (room < missing) error = { code: 'InsufficientPodCIDR', message: `${cluster.pods} has no block left for a node.` }

  for (let index = 0; index < Math.min(missing, room); index += 1) {
    const place = places.reduce((emptiest, other) => (other.machines < emptiest.machines ? other : emptiest))
    const { id: vswitch, zone } = place.vswitch
    place.machines += 1
    if (cloud.conditions().stockOut.includes(zone)) {
      error = { code: 'OperationDenied.NoStock', message: `${type} is sold out in the zone ${zone}.` }
      continue
    }
    const address = place.addresses.next().value
    if (!address) {
      error = { code: 'InvalidVSwitchId.IpNotEnough', message: `${vswitch} has no free address.` }
      continue
    }
    const machine = save(cloud.machines, {
      id: `i-${digest(`${batch}.${index}`, 20)}`,
      name: `worker-k8s-for-cs-${cluster.id}`,
      region: cluster.region,
      vpc: cluster.vpc,
      vswitch,
      zone,
      address,
      nodeName: mode === 'customized' ? `${prefix}${address}${suffix}` : undefined,
      publicAddress: group.internet_max_bandwidth_out ? newPublicAddress(cloud) : undefined,
      securityGroups: group.security_group_ids ?? [],
      type,
      image: imageIdOf(group),
      charge: group.instance_charge_type,
      spot: group.spot_strategy ?? 'NoSpot',
      created: Date.now(),
      state,
    })
    pool.machines.push(machine.id)
  }
  save(cloud.pools, pool)
  return error
}

/** Marks the newest machines beyond the target for removal. */
export function shrink(cloud: Cloud, pool: Pool): void {
  for (const machine of machinesOf(cloud, pool.machines.slice(pool.target))) {
    save(cloud.machines, machine, { state: 'removing' })
  }
}

/** A subscription machine leaves its pool, but is never released. */
export function release(cloud: Cloud, machines: Machine[], keepAll = false): void {
  for (const machine of machines) {
    if (keepAll || machine.charge === 'PrePaid') save(cloud.machines, machine, { state: 'running', isAttached: false })
    else cloud.machines.delete(machine.id)
  }
}

/** Ends whatever the pool's machines were in the middle of. */
export function settlePool(cloud: Cloud, pool: Pool, keepMachines = false): void {
  const machines = machinesOf(cloud, pool.machines)
  const staying = machines.filter((machine) => machine.state !== 'removing')
  release(
    cloud,
    machines.filter((machine) => machine.state === 'removing'),
    keepMachines,
  )
  for (const machine of staying) if (machine.state === 'initial') save(cloud.machines, machine, { state: 'running' })
  save(cloud.pools, pool, { state: 'active', machines: staying.map((machine) => machine.id) })
}

/** Every emulated pool has an expected size, so its attached machines are released like the rest. */
export function dropPool(cloud: Cloud, pool: Pool): void {
  release(cloud, machinesOf(cloud, pool.machines))
  cloud.pools.delete(pool.id)
}
