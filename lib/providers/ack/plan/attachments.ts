import pMap from 'p-map'
import { info, those, warning } from '@/lib/core/consequences'
import { errorAt } from '@/lib/core/problem'
import { count, listWords } from '@/lib/core/words'
import type { Api } from '../api/client'
import type { Cluster } from '../api/clusters'
import { dataDisksOf, type Instance } from '../api/machines'
import { inspectMachines } from '../observe/attachable'
import type { PoolSpec } from '../specs/pool-fields'
import type { AttachNodesInput } from '../steps/change-pool'
import type { IdReference } from '../steps/id-reference'
import { encryptedPasswordOf } from '../steps/password'
import { lossesOf } from './node-losses'
import type { PartialPlan } from './partial-plan'
import { type ExistingPool, removalSteps } from './pool-steps'

// Machines that were bought in ECS, as they join a pool and leave it.

const MAX_ATTACHED_AT_ONCE = 100
const MACHINES_AT_ONCE = 5

const refusal = (...messages: string[]): PartialPlan => ({ problems: [errorAt('instances', messages.join(' '))] })

/** The ids that `after` lists and `before` does not. */
export const newlyListed = (before: Partial<PoolSpec>, after: Partial<PoolSpec>): string[] =>
  (after.instances ?? []).filter((id) => !before.instances?.includes(id))

/** Alibaba does not say how it orders a machine's disks, so all that may be the last are named. */
async function erasedDisks(api: Api, region: string, machine: Instance, formatsDisk: boolean): Promise<string[]> {
  const { InstanceId: id, InstanceName: name } = machine
  const label = name && name !== id ? `${name} (${id})` : id
  const data = formatsDisk ? await dataDisksOf(api, region, id) : []
  return those(
    `the system disk of ${label}`,
    data.length === 1 && `the data disk ${data[0]} of ${label}`,
    data.length > 1 && `the last data disk of ${label}, which is ${listWords(data, 'or', data.length)}`,
  )
}

/** ACK raises the pool's size by as many machines as it attaches. */
export async function planAttachment(
  api: Api,
  cluster: Cluster,
  pool: IdReference,
  spec: PoolSpec,
  instances: string[],
): Promise<PartialPlan> {
  if (instances.length === 0) return {}
  if (spec.scaling_config) return refusal('An autoscaled pool takes no existing machines. Turn autoscaling off.')
  if (instances.length > MAX_ATTACHED_AT_ONCE)
    return refusal(`Attach at most ${MAX_ATTACHED_AT_ONCE} machines in one plan.`)
  const { machines, obstacles } = await inspectMachines(api, cluster, instances)
  if (obstacles.length > 0) return refusal(...obstacles)

  const { format_disk: formatDisk = false, keep_instance_name: keepInstanceName = true, password } = spec
  const disks = await pMap(machines, (machine) => erasedDisks(api, cluster.regionId, machine, formatDisk), {
    concurrency: MACHINES_AT_ONCE,
  })
  const input: AttachNodesInput = {
    cluster: cluster.clusterId,
    pool,
    goal: { members: instances },
    instances,
    formatDisk,
    keepInstanceName,
    password,
    ...encryptedPasswordOf(spec),
  }
  const text = `Attaches ${count(instances.length, 'machine')}. Alibaba stops whatever runs there, and installs the pool's operating system on a new system disk.`
  return {
    steps: [{ type: 'attach-nodes', title: `Attach ${listWords(instances, 'and', 3)}`, input }],
    effects: { disks: disks.flat() },
    remarks: those(warning(text), !keepInstanceName && info('Each attached machine gets a new name in ECS.')),
  }
}

/** Takes these attached machines out of a pool. `rest` is the pool that this leaves. */
export function planDetachment(
  pool: ExistingPool,
  after: PoolSpec,
  ids: string[],
): { plan: PartialPlan; rest: ExistingPool } {
  const leaving = pool.nodes.filter(({ cloudId }) => ids.includes(cloudId))
  if (leaving.length === 0) return { plan: {}, rest: pool }
  const wanted = Math.max(0, pool.wanted - leaving.length)
  const { scaling_config: bounds, desired_size: size } = pool.spec
  const spec = { ...pool.spec, desired_size: size === undefined ? undefined : wanted }
  const rest = { ...pool, wanted, spec, nodes: pool.nodes.filter((node) => !leaving.includes(node)) }
  if (bounds && wanted < bounds.min_size && after.scaling_config?.min_size === bounds.min_size)
    return { plan: refusal(`The pool must keep ${count(bounds.min_size, 'node')}. Lower its minimum too.`), rest }
  const nodes = lossesOf(leaving, spec, { pickedBy: 'change', providerDrains: true })
  return { plan: { steps: removalSteps(pool, leaving), effects: { nodes } }, rest }
}
