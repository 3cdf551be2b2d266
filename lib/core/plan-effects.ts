export type NamedNode = { cloudId: string; name: string }

/** Nodes whose pods have to go, and what then becomes of the machines. */
export type NodeLoss = {
  /**
   * `rebuilt`: destroyed and made anew, perhaps under the same name. `detached`: taken out of the cluster, while the
   * machine stays and keeps billing. `rolled`: replaced by the provider, a few at a time. `stopped`: shut down or restarted.
   */
  fate: 'deleted' | 'rebuilt' | 'detached' | 'rolled' | 'stopped'
  count: number
  /** Unset where nobody can know them beforehand. */
  nodes?: NamedNode[]
  /**
   * `person`: chosen for a verb. `nodeyard` or `provider`: the surplus of a smaller size. `change`: they follow from
   * what is asked, as all the nodes of a deleted pool do, or those of a zone that is dropped.
   */
  pickedBy: 'person' | 'nodeyard' | 'provider' | 'change'
  /** Its documentation says that the provider evicts their pods first, and waits for disruption budgets. */
  providerDrains: boolean
  /** How many disks go with these machines in all, boot disks included. Those in `PlanEffects.disks` do not count. */
  diskCount: number
}

/** What a plan does that calls for care, as facts. `assessPlan` alone decides what follows from them. */
export type PlanEffects = {
  nodes?: NodeLoss[]
  /** Disks that people keep data on and that are destroyed, each as the review should name it. */
  disks?: string[]
  /** Other things that are destroyed, each as the review should name it: "the NAT gateway ngw-1", "the pool web". */
  parts?: string[]
  /** Bought in advance, so that deleting it later refunds nothing: "2 machines", for "3 months", and a sentence on the price. */
  prepaid?: { what: string; term?: string; price?: string }
  /** A sentence for each thing of which more is promised than the host has free. */
  shortages?: string[]
  /** The cluster's control plane is stopped, and every node with it. */
  stopsCluster?: boolean
  /** New taints that evict running pods at once. Found from the pool model, so no driver reports them. */
  evictingTaints?: string[]
  /** The most nodes that an autoscaler could give the pool before. A step may pause it, so the inventory cannot tell. */
  maxNodesBefore?: number
  /** The machines are nodes of a cluster in this other account, so the plan acts on that one too. No driver reports it. */
  joinedAccountId?: string
}

const isDestroyed = ({ fate }: NodeLoss): boolean => fate === 'deleted' || fate === 'rebuilt'

export const isDetached = ({ fate }: NodeLoss): boolean => fate === 'detached'

/** The cluster loses these nodes, whether or not their machines live on. */
export const isRemoved = (loss: NodeLoss): boolean => isDestroyed(loss) || isDetached(loss)

export const countOf = (losses: Pick<NodeLoss, 'count'>[]): number => losses.reduce((sum, { count }) => sum + count, 0)

/** The loss of exactly these nodes. For none, there is no entry. */
export function lossOf(
  nodes: NamedNode[],
  { disksEach, ...how }: Pick<NodeLoss, 'fate' | 'pickedBy' | 'providerDrains'> & { disksEach: number },
): NodeLoss[] {
  if (nodes.length === 0) return []
  const named = nodes.map(({ cloudId, name }) => ({ cloudId, name }))
  return [{ ...how, count: nodes.length, nodes: named, diskCount: disksEach * nodes.length }]
}

export function countDestroyed({ nodes = [], disks = [] }: PlanEffects): { nodes: number; disks: number } {
  const destroyed = nodes.filter(isDestroyed)
  return { nodes: countOf(destroyed), disks: destroyed.reduce((sum, { diskCount }) => sum + diskCount, disks.length) }
}

export const countDetached = ({ nodes = [] }: PlanEffects): number => countOf(nodes.filter(isDetached))

export const countRemoved = ({ nodes = [] }: PlanEffects): number => countOf(nodes.filter(isRemoved))

export const countRolled = ({ nodes = [] }: PlanEffects): number => countOf(nodes.filter((loss) => !isRemoved(loss)))
