import { eq } from 'drizzle-orm'
import { database } from '@/db/client'
import { type Account, type Plan, plans, type Resource } from '@/db/schema'
import { type Change, diffSpecs, sameValue, touches } from '@/lib/core/diff'
import { type Json, stableJson, valueAt } from '@/lib/core/json'
import { presentSpec } from '@/lib/core/merge'
import type { ObservedResource } from '@/lib/core/observation'
import { isOwnStep, isWait } from '@/lib/core/operation'
import { unownedIn } from '@/lib/core/ownership'
import { countRemoved } from '@/lib/core/plan-effects'
import { sizesLeftBy } from '@/lib/core/plan-result'
import { fieldAt, shapeOf } from '@/lib/core/shape'
import type { PlannedStep } from '@/lib/core/step'
import { count, listWords } from '@/lib/core/words'
import { kindOf } from '@/lib/providers/specs'
import { findResource, isRecreated } from '@/lib/store/inventory/resource'
import { nodesWithin } from './listing'
import { cleanUpRefusal, observeResource } from './observe'

/**
 * Why a plan no longer describes what would happen, by a live read. `begun` are the steps that its operation has taken
 * so far. What they changed never makes it stale.
 */
export async function staleReason(
  account: Account,
  plan: Plan,
  begun: PlannedStep[] = [],
): Promise<string | undefined> {
  const deletesWhatIsGone = plan.action === 'none' && plan.after === null
  if (deletesWhatIsGone || plan.isPreview) return undefined
  if (plan.action === 'clean-up') return cleanUpRefusal(account, plan.ref, plan.nodeIds)
  const sent = begun.filter((step) => !isOwnStep(step))
  if (plan.action === 'create' && sent.length > 0) return undefined
  const live = await observeResource(account, plan.ref)
  if (plan.resourceId === null) return live ? `${plan.name} has been created since this plan was made.` : undefined

  const destroys = plan.action === 'delete' || plan.action === 'replace'
  if (!live) return sent.length > 0 && destroys ? undefined : `${plan.name} has been deleted since this plan was made.`
  if (isRecreated(plan, live)) return `${plan.name} has been deleted and created again since this plan was made.`
  const row = await findResource(database(), plan.resourceId)
  if (!row?.applied) return `${plan.name} is no longer managed by Nodeyard.`

  if (begun.length === 0 && plan.sleep && stableJson(plan.sleep.from) !== stableJson(row.sleep))
    return `${plan.name} has slept, woken or been given another waking size since this plan was made.`

  // The first read after an upgrade may have given the stored plan fields that its release did not know.
  const [stored] = await database().select({ before: plans.before }).from(plans).where(eq(plans.id, plan.id))
  const moved = movedFields({ ...plan, ...stored }, row, live, sent)
  if (moved.length > 0) return `${plan.name} has changed since this plan was made: ${listWords(moved, 'and', 4)}.`
  // A cluster's plan may shrink one of its pools, whose nodes it does not list as its own.
  if (!destroys && row.category === 'cluster' && plan.action !== 'verb') return undefined
  if (sent.length === 0 && lacksNamedNode(plan, live)) return 'A node that this plan acts on is no longer there.'
  if (!destroys) return sizeReason(plan, live, sent)
  // An autoscaler answers a drain with new nodes, and goes on working while a successor comes up. A plan that showed no
  // nodes has neither a drain nor a confirmation for them.
  if (begun.some(isWait) && isAutoscaled(plan) && plan.nodesBefore > 0) return undefined
  const atRisk = await nodesWithin(account, row, live)
  // A replacement without a successor may add nodes of its own.
  const own = sent.length > 0 && !plan.successor ? plan.nodesAfter : 0
  if (atRisk > Math.max(plan.nodesBefore, own))
    return `This would now destroy ${count(atRisk, 'node')}, not ${plan.nodesBefore}.`
}

const isAutoscaled = ({ kind, before }: Plan): boolean => kindOf(kind).pool?.read(before ?? {}).size.autoscaled === true

/** A reboot or a drain does the same whatever the size of its pool. */
const ignoresSize = ({ action, nodesBefore, nodesAfter, steps }: Plan): boolean =>
  action === 'verb' && nodesAfter === nodesBefore && sizesLeftBy(steps).length === 0

function lacksNamedNode({ nodeIds, effects }: Plan, { nodes }: ObservedResource): boolean {
  const picked = (effects.nodes ?? []).flatMap((loss) => (loss.pickedBy === 'nodeyard' ? (loss.nodes ?? []) : []))
  const present = new Set(nodes?.map(({ cloudId }) => cloudId))
  return nodes !== null && [...nodeIds, ...picked.map(({ cloudId }) => cloudId)].some((id) => !present.has(id))
}

/** Why the pool's size stands in the way, where its fields do not tell. */
function sizeReason(plan: Plan, { wantedNodes }: ObservedResource, sent: PlannedStep[]): string | undefined {
  const { name, action, nodesBefore, nodesAfter, nodesAtMost } = plan
  // Protection has judged the plan by the nodes that it showed as staying.
  const going = countRemoved(plan.effects)
  if (action === 'verb' && sent.length === 0 && going > 0 && going < nodesBefore && wantedNodes <= going)
    return `${name} has shrunk to ${count(wantedNodes, 'node')}, so this would now leave it none.`
  if (ignoresSize(plan)) return undefined
  const own = sent.length > 0 ? [nodesBefore, nodesAfter, ...sizesLeftBy(sent)] : [nodesBefore]
  const hasGrown = wantedNodes > Math.max(...own)
  if (!isAutoscaled(plan)) {
    const isForeign = sent.length > 0 && (hasGrown || wantedNodes < Math.min(...own))
    return isForeign
      ? `Someone else has given ${name} ${count(wantedNodes, 'node')} since this plan was made.`
      : undefined
  }
  // An autoscaler's growth is no drift, but a plan that sets a size or a maximum below it would undo it.
  const undoesGrowth = nodesAfter < nodesBefore || (nodesAtMost !== null && wantedNodes > nodesAtMost)
  if (action === 'update' && hasGrown && undoesGrowth)
    return `${name} has grown to ${count(wantedNodes, 'node')}, so this would now delete more than it showed.`
}

export function movedFields(
  plan: Plan,
  row: Resource,
  live: Pick<ObservedResource, 'spec'>,
  sent: PlannedStep[] = [],
): string[] {
  const kind = kindOf(plan.kind)
  const shape = shapeOf(kind.schema)
  const before = plan.before ?? {}
  const isUnowned = unownedIn(kind, before)

  function isOwnDoing({ path, after: present }: Change): boolean {
    const isPlanned = touches(plan.changes, path) && plan.successor === null
    const wanted = valueAt(plan.after, path)
    // The cloud may fill a cleared field with a value of its own, or an autoscaler move one that it now owns.
    if (isPlanned && (wanted === undefined || unownedIn(kind, plan.after ?? {})(path))) return true
    const values = [...(isPlanned ? [wanted] : []), ...sent.map(({ leaves }) => leaves?.values?.[path])]
    return values.some((value) => value !== undefined && sameValue(fieldAt(shape, path), value, present))
  }
  function matters(change: Change): boolean {
    const { path } = change
    if (path === kind.pool?.sizeField.path && (sent.length > 0 || ignoresSize(plan))) return false
    if (sent.length > 0 && isOwnDoing(change)) return false
    return touches(plan.changes, path) || !isUnowned(path)
  }
  const brief = (value: Json): string => (value === null ? 'unset' : JSON.stringify(value))

  return diffSpecs(shape, before, presentSpec(shape, live.spec, row.applied))
    .filter(matters)
    .map(({ path, label, before: from, after: to }) => {
      const field = fieldAt(shape, path)
      return field.secret || 'item' in field
        ? `${label} was edited`
        : `${label} went from ${brief(from)} to ${brief(to)}`
    })
}
