import { randomInt } from 'node:crypto'
import type { Change } from '@/lib/core/diff'
import type { Consequence } from '@/lib/core/driver'
import type { Spec } from '@/lib/core/json'
import type { Part } from '@/lib/core/observation'
import type { TargetedStep } from '@/lib/core/operation'
import { count, listWords } from '@/lib/core/words'
import { AWAIT_HEALTHY } from '@/lib/engine/operation/await-healthy'
import { drainFirst, reachCluster, withDrain } from './drain'
import { type Draft, fromDriver } from './store'
import type { Existing } from './subject'

const SUFFIX_LENGTH = 4

export function successorName({ kind: { longestName = 40 }, name }: Pick<Existing, 'kind' | 'name'>): string {
  const suffix = randomInt(36 ** (SUFFIX_LENGTH - 1), 36 ** SUFFIX_LENGTH).toString(36)
  return `${name.slice(0, longestName - SUFFIX_LENGTH - 1).replace(/-+$/, '')}-${suffix}`
}

type Replacement = ReturnType<typeof fromDriver> & Pick<Draft, 'successor'>

/** The successor comes first, and the old resource is not touched until it is healthy. */
export async function planReplacement(
  existing: Existing,
  after: Spec,
  changes: Change[],
  parts: Part[],
): Promise<Replacement> {
  const { connection, name, ref, observed, before } = existing
  const successor = { ...ref, cloudName: successorName(existing), cloudId: null }
  const [creation, deletion, reach] = await Promise.all([
    connection.plan({ action: 'create', ref: successor, name, parts: [], after, predecessor: observed }),
    connection.plan({ action: 'delete', ref, name, parts, observed, before }),
    reachCluster(existing),
  ])
  const creating = fromDriver(creation, 'successor')
  const deleting = withDrain(drainFirst(existing, reach, {}), fromDriver(deletion))
  const gate: TargetedStep = {
    type: AWAIT_HEALTHY,
    title: `Wait until ${successor.cloudName} is healthy`,
    input: reach && 'clusterId' in reach ? { clusterId: reach.clusterId } : {},
    target: 'successor',
  }
  const causes = listWords(changes.filter(({ effect }) => effect === 'replace').map(({ label }) => label))
  const summary: Consequence[] = [
    {
      tone: 'danger',
      text: `${causes} cannot change in place, so this replaces ${count(observed.wantedNodes, 'node')}.`,
    },
    {
      tone: 'info',
      text: `${successor.cloudName} is created first, and ${ref.cloudName} is deleted once it is healthy. Until then both are billed. Nodeyard goes on calling it ${name}.`,
    },
  ]
  return {
    successor,
    steps: [...creating.steps, gate, ...deleting.steps],
    consequences: [...summary, ...creating.consequences, ...deleting.consequences],
    confirmations: [...creating.confirmations, ...deleting.confirmations],
    warnings: [...creating.warnings, ...deleting.warnings],
    nodesAfter: creating.nodesAfter,
    nodesAtMost: Math.max(creating.nodesAtMost ?? 0, creating.nodesAfter + observed.wantedNodes),
  }
}
