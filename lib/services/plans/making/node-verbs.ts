import { changesOf } from '@/lib/core/edit'
import { valueAt, withValueAt } from '@/lib/core/json'
import type { Verb } from '@/lib/core/kind'
import type { ObservedNode } from '@/lib/core/observation'
import { unownedIn } from '@/lib/core/ownership'
import { KUBERNETES_VERBS, REPLACE, removalOf } from '@/lib/core/verbs'
import { count, listWords } from '@/lib/core/words'
import { ServiceError } from '@/lib/services/errors'
import { cordoning, drainFirst, draining, namesIn, reachCluster, withDrain } from './drain'
import { fromDriver } from './store'
import { type Existing, partsOf } from './subject'

type Planned = ReturnType<typeof fromDriver>

async function byDriver(existing: Existing, verb: Verb, chosen: ObservedNode[]): Promise<Planned> {
  const { connection, name, ref, row, observed, before } = existing
  const [nodeIds, parts] = [chosen.map(({ cloudId }) => cloudId), await partsOf(existing, row)]
  return fromDriver(
    await connection.plan({ action: 'verb', verb: verb.id, nodeIds, ref, name, parts, observed, before }),
  )
}

async function byKubernetes(existing: Existing, verb: Verb, chosen: ObservedNode[]): Promise<Planned> {
  const reach = (await reachCluster(existing)) ?? { obstacle: 'It is in no cluster.' }
  if ('obstacle' in reach) throw new ServiceError('conflict', `This needs the Kubernetes API. ${reach.obstacle}`)
  const stranger = chosen.find((node) => !reach.find(node))
  if (stranger) throw new ServiceError('conflict', `Kubernetes has no Node for ${stranger.name}.`)
  const input = { clusterId: reach.clusterId, names: namesIn(chosen.map(reach.find)) }
  const common = { warnings: [], confirmations: [], nodesAfter: existing.observed.wantedNodes }
  if (verb.id === 'drain') return { ...common, ...draining(listWords(input.names, 'and', 3), input) }
  const steps = [cordoning({ ...input, cordoned: verb.id === 'cordon' })]
  return { ...common, steps, consequences: [{ tone: 'info', text: verb.help }] }
}

/** Removes the nodes, then asks for the size that the pool has now. */
async function removeAndRegrow(existing: Existing, chosen: ObservedNode[]): Promise<Planned> {
  const { connection, kind, name, ref, row, observed, before: after } = existing
  const [removal, path] = [removalOf(kind), kind.scale?.path ?? '']
  const size = valueAt(after, path)
  if (!removal || typeof size !== 'number' || unownedIn(kind, after)(path)) {
    const advice = 'Remove the node, and the autoscaler adds another when one is needed.'
    throw new ServiceError('conflict', `An autoscaler sets the size of ${name}. ${advice}`)
  }
  const removing = await byDriver(existing, removal, chosen)
  const before = withValueAt(after, path, size - chosen.length)
  const shrunk = {
    ...observed,
    spec: withValueAt(observed.spec, path, size - chosen.length),
    wantedNodes: removing.nodesAfter,
    nodes: observed.nodes?.filter((node) => !chosen.includes(node)) ?? null,
  }
  const [changes, parts] = [changesOf(kind, before, after), await partsOf(existing, row)]
  const growing = fromDriver(
    await connection.plan({ action: 'update', ref, name, parts, observed: shrunk, before, after, changes }),
  )
  const text = `The pool then grows back to ${count(observed.wantedNodes, 'node')}. Names and addresses may change.`
  return {
    steps: [...removing.steps, ...growing.steps],
    // What the removal merely informs of is the smaller size, which does not last.
    consequences: [
      ...removing.consequences.filter(({ tone }) => tone !== 'info'),
      { tone: 'info', text },
      ...growing.consequences,
    ],
    confirmations: [...removing.confirmations, ...growing.confirmations],
    warnings: [...removing.warnings, ...growing.warnings],
    nodesAfter: observed.wantedNodes,
  }
}

/** The steps of a verb. One that destroys a cluster's machines drains them first. */
export async function draftVerb(existing: Existing, verb: Verb, chosen: ObservedNode[]): Promise<Planned> {
  if (KUBERNETES_VERBS.includes(verb)) return byKubernetes(existing, verb, chosen)
  if (!verb.destructive || verb.target !== 'node') return byDriver(existing, verb, chosen)
  const [planned, reach] = await Promise.all([
    verb.id === REPLACE ? removeAndRegrow(existing, chosen) : byDriver(existing, verb, chosen),
    reachCluster(existing),
  ])
  const drained = withDrain(drainFirst(existing, reach, { nodes: chosen, byProvider: verb.drains }), planned)
  if (verb.machine !== 'recreated' || !reach || 'obstacle' in reach) return drained
  // A machine that comes back under its name may take over its old Node, with our cordon on it.
  const names = namesIn(chosen.map(reach.find).filter((report) => !report?.cordoned))
  const lifting = names.length > 0 ? [cordoning({ clusterId: reach.clusterId, names, cordoned: false })] : []
  return { ...drained, steps: [...drained.steps, ...lifting] }
}
