import type { DriverPlan } from '@/lib/core/kind-driver'
import { prepaidParts } from '../observe/parts'
import type { DeletePoolInput } from '../steps/change-pool'
import { lossesOf } from './node-losses'
import { type ExistingPool, sparingSteps } from './pool-steps'

export function planPoolDeletion({ id, name, region, nodes, spec }: ExistingPool): DriverPlan {
  const input: DeletePoolInput = { cluster: spec.cluster_id, pool: id, prepaid: prepaidParts(region, nodes) }
  return {
    problems: [],
    steps: [
      ...sparingSteps(spec.cluster_id, id, nodes, { values: { instances: null } }),
      { type: 'delete-pool', title: `Delete node pool ${name}`, input },
    ],
    effects: { nodes: lossesOf(nodes, spec, { pickedBy: 'change', providerDrains: false }) },
    remarks: [],
    nodesAfter: 0,
  }
}
