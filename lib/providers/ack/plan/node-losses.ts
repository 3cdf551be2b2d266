import type { ObservedNode } from '@/lib/core/observation'
import { lossOf, type NodeLoss } from '@/lib/core/plan-effects'
import { isReleased } from '../observe/parts'
import type { PoolSpec } from '../specs/pool-fields'

export const disksPerNode = ({ data_disks = [] }: PoolSpec): number => 1 + data_disks.length

/** The machines that leave a pool are released, but for the prepaid and the attached ones. */
export function lossesOf(
  nodes: ObservedNode[],
  spec: PoolSpec,
  how: Pick<NodeLoss, 'pickedBy' | 'providerDrains'>,
): NodeLoss[] {
  return [
    ...lossOf(nodes.filter(isReleased), { ...how, fate: 'deleted', disksEach: disksPerNode(spec) }),
    ...lossOf(
      nodes.filter((node) => !isReleased(node)),
      { ...how, fate: 'detached', disksEach: 0 },
    ),
  ]
}
