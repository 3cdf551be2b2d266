import { isCloudError } from '@/lib/core/cloud-error'
import type { NodeReport } from '@/lib/core/kubernetes'
import type { ObservedNode } from '@/lib/core/observation'
import type { TargetedStep } from '@/lib/core/operation'
import { count, listWords } from '@/lib/core/words'
import { findCluster, kubernetesOf, renewAccess } from '@/lib/engine/kubernetes/access'
import { CORDON, type CordonInput, DRAIN, type DrainInput } from '@/lib/engine/kubernetes/node-steps'
import { listNodeObjects, type NodeFinder } from '@/lib/kubernetes/nodes'
import { clusterIdOf } from '@/lib/store/inventory/kubernetes'
import type { Draft } from './store'
import type { Existing } from './subject'

export type Reach = { clusterId: string; find: NodeFinder } | { obstacle: string }

/** Asks the resource's cluster now. Nothing, for machines that are in none. */
export async function reachCluster({ row }: Existing): Promise<Reach | undefined> {
  if (clusterIdOf(row) === null) return undefined
  const cluster = await findCluster(clusterIdOf(row))
  if (!cluster) return { obstacle: 'Its cluster is not in the inventory.' }
  try {
    renewAccess(cluster)
    return { clusterId: cluster.row.id, find: await listNodeObjects(await kubernetesOf(cluster)) }
  } catch (error) {
    if (isCloudError(error)) return { obstacle: error.message }
    throw error
  }
}

export const namesIn = (reports: (NodeReport | undefined)[]): string[] => reports.flatMap((each) => each?.name ?? [])

export function cordoning(input: CordonInput): TargetedStep {
  const title = `${input.cordoned ? 'Cordon' : 'Uncordon'} ${listWords(input.names, 'and', 3)}`
  return { type: CORDON, title, input, target: 'resource' }
}

export type Draining = Pick<Draft, 'steps' | 'consequences' | 'confirmations'>

const NOTHING: Draining = { steps: [], consequences: [], confirmations: [] }

export function draining(what: string, input: DrainInput): Draining {
  return {
    confirmations: [],
    steps: [{ type: DRAIN, title: `Drain ${what}`, input, target: 'resource' }],
    consequences: [
      {
        tone: 'info',
        text: `Nodeyard drains ${what}: it evicts every pod but those of DaemonSets, and waits for disruption budgets. If you cancel, what was cordoned stays so.`,
      },
      { tone: 'warning', text: 'An evicted pod loses its emptyDir data, and comes back only if a controller owns it.' },
    ],
  }
}

interface Doomed {
  /** Unset: all the nodes that the resource has when the time comes. */
  nodes?: ObservedNode[]
  /** The provider drains them too. */
  byProvider?: boolean
}

/** What comes before machines are destroyed: a drain, or else the confirmation to go on without one. */
export function drainFirst(
  { ref, observed }: Existing,
  reach: Reach | undefined,
  { nodes, byProvider }: Doomed,
): Draining {
  const amount = nodes?.length ?? Math.max(observed.wantedNodes, observed.nodes?.length ?? 0)
  if (!reach || amount === 0) return NOTHING
  const what = nodes
    ? listWords(
        nodes.map(({ name }) => name),
        'and',
        3,
      )
    : `the ${count(amount, 'node')} of ${ref.cloudName}`
  if ('obstacle' in reach) {
    if (byProvider) return NOTHING
    return {
      steps: [],
      consequences: [{ tone: 'danger', text: `Nodeyard cannot drain ${what}. ${reach.obstacle}` }],
      confirmations: [
        { id: 'no-drain', text: 'Go on without a drain: pods may be stopped whatever their disruption budgets say.' },
      ],
    }
  }
  const names = nodes && namesIn(nodes.map(reach.find))
  if (names?.length !== 0) return draining(what, { clusterId: reach.clusterId, names })
  return {
    ...NOTHING,
    consequences: [{ tone: 'info', text: `Kubernetes has no Node for ${what}, so there is nothing to drain.` }],
  }
}

export function withDrain<Planned extends Draining>(drain: Draining, planned: Planned): Planned {
  return {
    ...planned,
    steps: [...drain.steps, ...planned.steps],
    consequences: [...drain.consequences, ...planned.consequences],
    confirmations: [...drain.confirmations, ...planned.confirmations],
  }
}
