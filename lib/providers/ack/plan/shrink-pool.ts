import { info, those, warning } from '@/lib/core/consequences'
import type { PickNodes } from '@/lib/core/kind-driver'
import { pickSurplus } from '@/lib/core/pick-nodes'
import { errorAt } from '@/lib/core/problem'
import { isAttached, isPrepaid } from '../observe/parts'
import { keepsAttached } from '../specs/rules'
import { disksPerNode, lossesOf } from './node-losses'
import type { PartialPlan } from './partial-plan'
import { type ExistingPool, removalSteps, resizeStep } from './pool-steps'

/** Takes a pool's surplus away. It has steps only where Nodeyard picks the nodes; otherwise the new size does that. */
export async function planShrink(pool: ExistingPool, size: number, pickNodes: PickNodes): Promise<PartialPlan> {
  const { spec } = pool
  const members = pool.nodes.filter(({ state }) => state !== 'removing')
  const count = members.length - size
  if (count <= 0) return {}
  const among = members.filter((node) => !isAttached(node))
  const attached = members.length - among.length
  if (size < attached)
    return {
      problems: [errorAt(spec.scaling_config ? 'scaling_config.max_size' : 'desired_size', keepsAttached(attached))],
    }

  // Alibaba's own choice might be an attached machine.
  const picked =
    (await pickNodes({ among, count, providerDrains: false })) ??
    (attached > 0
      ? pickSurplus(
          among.map((node) => ({ ...node, pods: 0 })),
          count,
        )
      : undefined)
  if (picked) {
    // A pool that is short of nodes would go on adding some, so it first stops at those that it has.
    const isShort = !spec.scaling_config && pool.wanted !== members.length
    const stopping = those(isShort && { ...resizeStep(pool, members.length, {}), leaves: { nodes: members.length } })
    return {
      steps: [...stopping, ...removalSteps({ ...pool, wanted: members.length }, picked)],
      effects: { nodes: lossesOf(picked, spec, { pickedBy: 'nodeyard', providerDrains: true }) },
      remarks: those(attached > 0 && info('Attached machines stay in the pool.')),
    }
  }
  const staysBilled = among.every(isPrepaid)
  const diskCount = staysBilled ? 0 : count * disksPerNode(spec)
  return {
    effects: {
      nodes: [
        { fate: staysBilled ? 'detached' : 'deleted', count, pickedBy: 'provider', providerDrains: false, diskCount },
      ],
    },
    remarks: those(
      !staysBilled &&
        among.some(isPrepaid) &&
        warning('A prepaid machine among them is not released: it is still billed, and listed under leftovers.'),
      spec.scaling_policy === 'recycle' &&
        warning('This pool recycles machines, so Alibaba may only stop them, and go on billing their disks.'),
    ),
  }
}
