import type * as z from 'zod'
import { freeAddresses } from './addresses'
import { found, refuse } from './errors'
import { imageIdOf } from './offer'
import type { attachBody } from './pool-schema'
import { roomForNodes } from './scaling'
import { type Cloud, type Cluster, type Machine, type Pool, save } from './state'

// Machines that were bought in ECS, outside any pool.

export type MachineOrder = { name: string; vswitch: string; dataDisks?: number; isStopped?: boolean }

/** Its id is `i-NAME`, and those of its data disks `d-NAME-1` and so on. */
export function addMachine(
  cloud: Cloud,
  { name, vswitch: vswitchId, dataDisks = 0, isStopped }: MachineOrder,
): Machine {
  const {
    id: vswitch,
    region,
    vpc,
    zone,
    cidr,
  } = found(cloud.vswitches.get(vswitchId), 'InvalidVSwitchId.NotFound', vswitchId)
  const used = new Set(cloud.machines.values().flatMap((machine) => (machine.vpc === vpc ? machine.address : [])))
  return save(cloud.machines, {
    ...{ id: `i-${name}`, name, region, vpc, vswitch, zone, isStopped },
    address: freeAddresses(cidr, used).next().value ?? '',
    securityGroups: [],
    type: 'ecs.g7.2xlarge',
    charge: 'PostPaid',
    spot: 'NoSpot',
    created: Date.now(),
    state: 'running',
    dataDisks: Array.from({ length: dataDisks }, (_, index) => ({ id: `d-${name}-${index + 1}` })),
  })
}

function attachable(cloud: Cloud, cluster: Cluster, id: string): Machine {
  const known = cloud.machines.get(id)
  const machine = found(known?.region === cluster.region ? known : undefined, 'InvalidInstanceId.NotFound', id)
  const members = [
    ...cloud.pools.values().flatMap((pool) => pool.machines),
    ...cloud.clusters.values().flatMap(({ masters }) => masters),
  ]
  if (machine.vpc !== cluster.vpc) refuse('InvalidParameter', `${id} is not in the cluster's VPC.`)
  if (members.includes(id)) refuse('InvalidParameter', `${id} already belongs to a cluster.`)
  if (machine.isStopped) refuse('InvalidParameter', `${id} is not running.`)
  return machine
}

/** Each gets a new system disk, and the pool's expected size grows by as many. */
export function attach(cloud: Cloud, cluster: Cluster, pool: Pool, body: z.infer<typeof attachBody>): void {
  const machines = body.instances.map((id) => attachable(cloud, cluster, id))
  if (roomForNodes(cloud, cluster) < machines.length)
    refuse('InsufficientPodCIDR', `${cluster.pods} has no block left for a node.`)
  const group = pool.config.scaling_group
  for (const machine of machines) {
    const lastDisk = machine.dataDisks?.at(-1)
    if (body.format_disk && lastDisk) lastDisk.isFormatted = true
    save(cloud.machines, machine, {
      state: 'initial',
      isAttached: true,
      installs: (machine.installs ?? 0) + 1,
      image: imageIdOf(group),
      name: body.keep_instance_name === false ? `worker-k8s-for-cs-${cluster.id}` : machine.name,
      securityGroups: [...new Set([...machine.securityGroups, ...(group.security_group_ids ?? [])])],
    })
  }
  pool.machines.push(...body.instances)
  pool.target += machines.length
}
