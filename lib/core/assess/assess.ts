import { those } from '../consequences'
import type { PlanAction } from '../operation'
import { countDestroyed, countDetached, countRemoved, isRemoved, type PlanEffects } from '../plan-effects'
import { count, listWords } from '../words'
import { type Draining, planDraining } from './drain'
import type { Confirmation, PlanFacts, PlanRole } from './facts'
import { dangerSentences, describePurchase } from './sentences'

export interface Assessment extends Draining {
  role: PlanRole
}

const TAKES_RESOURCE: PlanAction[] = ['delete', 'replace']

/** More than the surplus nodes of a smaller pool, which hold nothing that another node could not. */
function destroysForGood(action: PlanAction, { nodes = [], disks = [], parts = [] }: PlanEffects): boolean {
  const beyondSurplus = nodes.filter(isRemoved).some(({ pickedBy }) => pickedBy === 'change' || pickedBy === 'person')
  return TAKES_RESOURCE.includes(action) || beyondSurplus || disks.length + parts.length > 0
}

function confirmDestruction({ action, name, effects }: PlanFacts): Confirmation {
  const { disks = [], parts = [] } = effects
  const detached = countDetached(effects)
  const { nodes } = countDestroyed(effects)
  const what = those(
    action === 'delete' && name,
    nodes > 0 && count(nodes, 'node'),
    disks.length > 0 && count(disks.length, 'disk'),
    action !== 'delete' && parts.length > 0 && listWords(parts, 'and', 3),
  )
  const text = those(
    (what.length > 0 || detached === 0) && `This destroys ${listWords(what) || name}, and cannot be undone.`,
    detached > 0 && `${what.length > 0 ? 'It also' : 'This'} takes ${count(detached, 'node')} out of the cluster.`,
  ).join(' ')
  return { id: `destroy:${name}`, text, typed: name }
}

/**
 * The one rule for how carefully a plan goes. From its facts follow the role that it needs, the drain, the danger
 * sentences and what a person must confirm. `breaksProtection` reads the same facts whenever the plan would write.
 */
export function assessPlan(facts: PlanFacts): Assessment {
  const { action, name, effects } = facts
  const { nodes = [], parts = [], prepaid, shortages = [], stopsCluster } = effects
  const draining = planDraining(facts)
  // An operator may make a pool smaller, by a size or by chosen nodes, and nothing more that destroys.
  const exceedsScaling =
    TAKES_RESOURCE.includes(action) ||
    parts.length > 0 ||
    nodes.some((loss) => loss.fate === 'rebuilt' || (isRemoved(loss) && loss.pickedBy === 'change'))
  return {
    ...draining,
    role: exceedsScaling ? 'editor' : facts.role,
    consequences: [...dangerSentences(facts), ...draining.consequences],
    confirmations: [
      ...draining.confirmations,
      ...those<Confirmation>(
        prepaid && {
          id: 'prepaid',
          text: `Pay in advance for ${describePurchase(prepaid)}. ${prepaid.price ?? ''}`.trim(),
        },
        shortages.length > 0 && {
          id: 'overcommit',
          text: `Promise more than the host has free. ${shortages.join(' ')}`,
        },
        stopsCluster && {
          id: `stop:${name}`,
          text: `Every workload in ${name} stops until the cluster is started again.`,
          typed: name,
        },
        destroysForGood(action, effects) && confirmDestruction(facts),
      ),
    ],
  }
}

interface StoredFacts {
  action: PlanAction
  effects: PlanEffects
  nodesBefore: number
  nodesAfter: number
}

/** Whether protection refuses a plan. Work on chosen nodes goes ahead, as on-call needs it, unless it takes them all. */
export function breaksProtection({ action, effects, nodesBefore, nodesAfter }: StoredFacts): boolean {
  if (action === 'orphan') return false
  // Nodes that are replaced go before their new ones come, so the size afterwards does not tell.
  const empties = nodesBefore > 0 && (nodesAfter === 0 || countRemoved(effects) >= nodesBefore)
  return empties || (action !== 'verb' && destroysForGood(action, effects))
}
