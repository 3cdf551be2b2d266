import { those } from '@/lib/core/consequences'
import type { ObservedNode } from '@/lib/core/observation'
import type { PlannedStep } from '@/lib/core/step'
import { count, listWords } from '@/lib/core/words'
import { idsOf, isAttached, prepaidParts } from '../observe/parts'
import type { PoolSpec } from '../specs/pool-fields'
import type { ModifyPoolInput, RemoveNodesInput } from '../steps/change-pool'
import type { IdReference } from '../steps/id-reference'
import { encryptedPasswordOf } from '../steps/password'
import type { PoolGoal } from '../steps/poll-pool'
import { changeRequest, MODELLED_PATHS } from '../wire/pool'

/** A pool that exists, as a plan needs it. `wanted` is the size that it aims for. */
export type ExistingPool = {
  id: string
  name: string
  region: string
  wanted: number
  nodes: ObservedNode[]
  spec: PoolSpec
}

export function sizeOf({ scaling_config: bounds, desired_size: size }: PoolSpec): PoolGoal['size'] {
  if (bounds) return { least: bounds.min_size, most: bounds.max_size }
  return size === undefined ? undefined : { least: size, most: size }
}

export function modifyStep(
  title: string,
  pool: IdReference,
  after: PoolSpec,
  paths: string[],
  goal: PoolGoal = {},
): PlannedStep {
  const updateNodes = paths.includes('labels') || paths.includes('taints') || undefined
  const request = { ...changeRequest(after, paths), updateNodes }
  const input: ModifyPoolInput = {
    cluster: after.cluster_id,
    pool,
    request,
    modelled: MODELLED_PATHS,
    ...(paths.some((path) => path.startsWith('kms_')) && encryptedPasswordOf(after)),
    after,
    paths,
    goal,
  }
  return { type: 'modify-pool', title, input }
}

export function resizeStep(
  { id, name, spec }: ExistingPool,
  size: number,
  goal: PoolGoal = { size: { least: size, most: size } },
): PlannedStep {
  return modifyStep(
    `Scale ${name} to ${count(size, 'node')}`,
    id,
    { ...spec, desired_size: size },
    ['desired_size'],
    goal,
  )
}

/** For an autoscaled pool. A higher minimum adds nodes, and a lower one removes none. */
export function minimumStep({ id, name, spec }: ExistingPool, min_size: number, goal?: PoolGoal): PlannedStep {
  const scaling_config = { max_size: min_size, ...spec.scaling_config, min_size }
  const step = modifyStep(
    `Set the minimum of ${name} to ${min_size}`,
    id,
    { ...spec, scaling_config },
    ['scaling_config.min_size'],
    goal,
  )
  return min_size === spec.scaling_config?.min_size
    ? step
    : { ...step, leaves: { values: { 'scaling_config.min_size': min_size } } }
}

/** ACK lowers the pool's size by as many. It is first given room where its minimum stands in the way. */
export function removalSteps(pool: ExistingPool, nodes: ObservedNode[]): PlannedStep[] {
  const { scaling_config: bounds, cluster_id: cluster } = pool.spec
  const size = Math.max(0, pool.wanted - nodes.length)
  const lowering = bounds && size < bounds.min_size ? minimumStep(pool, size) : undefined
  const [attached, own] = [nodes.filter(isAttached), nodes.filter((node) => !isAttached(node))]
  const values = {
    ...lowering?.leaves?.values,
    ...(attached.length > 0 && { instances: stayingAttached(pool, attached) }),
  }

  function step(verb: string, leaving: ObservedNode[], sizeAfter: number, keepsMachines?: true): PlannedStep[] {
    if (leaving.length === 0) return []
    const goal = {
      size: bounds ? undefined : { least: 0, most: sizeAfter },
      prepaid: prepaidParts(pool.region, leaving),
    }
    const input: RemoveNodesInput = { cluster, pool: pool.id, instances: idsOf(leaving), goal, keepsMachines }
    return [{ type: 'remove-nodes', title: `${verb} ${namesOf(leaving)}`, input, leaves: { values, nodes: sizeAfter } }]
  }
  return [...those(lowering), ...step('Detach', attached, size + own.length, true), ...step('Remove', own, size)]
}

const namesOf = (nodes: ObservedNode[]): string =>
  listWords(
    nodes.map(({ name }) => name),
    'and',
    3,
  )

/** The value of `instances` once these nodes have left. */
function stayingAttached({ spec }: ExistingPool, leaving: ObservedNode[]): string[] | null {
  const staying = (spec.instances ?? []).filter((id) => !idsOf(leaving).includes(id))
  return staying.length > 0 ? staying : null
}

/**
 * Deleting a pool that has a set size releases its attached machines too, so they are taken out first. As for the
 * pool's other nodes, ACK is asked for no drain.
 */
export function sparingSteps(
  cluster: string,
  pool: string,
  nodes: ObservedNode[],
  leaves: PlannedStep['leaves'],
): PlannedStep[] {
  const attached = nodes.filter(isAttached)
  const input: RemoveNodesInput = {
    cluster,
    pool,
    instances: idsOf(attached),
    goal: {},
    keepsMachines: true,
    skipsDrain: true,
  }
  return those(attached.length > 0 && { type: 'remove-nodes', title: `Detach ${namesOf(attached)}`, input, leaves })
}
