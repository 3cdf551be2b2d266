import type { Confirmation, PlanRole } from '../assess/facts'
import { those } from '../consequences'
import type { Change } from '../diff'
import { changedEntries, entriesOf } from '../entries'
import { OWN_STEPS, type PlanAction } from '../operation'
import { countDestroyed, countDetached, countRolled, type PlanEffects } from '../plan-effects'
import { atLeast } from '../roles'
import { type BlockShape, fieldAt } from '../shape'
import type { PlannedStep } from '../step'
import { count, listWords } from '../words'

export interface ComparedPlan {
  action: PlanAction
  role: PlanRole
  changes: Change[]
  effects: PlanEffects
  steps: PlannedStep[]
  confirmations: Confirmation[]
  nodesBefore: number
  nodesAfter: number
  isPreview: boolean
}

/** One key for a field, or one for each changed entry of a map or list. */
function keysOf(shape: BlockShape, { path, before, after }: Change): string[] {
  const field = fieldAt(shape, path)
  const [from, to] = [entriesOf(field, before), entriesOf(field, after)]
  return from && to ? changedEntries(from, to).map((name) => `${path} ${name}`) : [path]
}

function furtherFields(shape: BlockShape, reviewed: ComparedPlan, fresh: ComparedPlan): string[] {
  // The cloud fills in where a new resource lives, which its preview could not.
  if (reviewed.isPreview && reviewed.action === 'create') return []
  const paths = new Set(reviewed.changes.map(({ path }) => path))
  const keys = new Set(reviewed.changes.flatMap((change) => keysOf(shape, change)))
  return fresh.changes
    .filter((change) => !paths.has(change.path) || keysOf(shape, change).some((key) => !keys.has(key)))
    .map(({ label }) => label)
}

const secretsWritten = ({ steps }: ComparedPlan): number =>
  steps.filter(({ type }) => type === OWN_STEPS.writeSecret).length

const added = ({ nodesBefore, nodesAfter }: ComparedPlan): number => Math.max(0, nodesAfter - nodesBefore)

/** Where a plan that was made at an item's turn goes beyond the reviewed one. Each phrase follows "It would now". */
export function beyondReview(shape: BlockShape, reviewed: ComparedPlan, fresh: ComparedPlan): string[] {
  if (fresh.action === 'none') return []
  if (fresh.action !== reviewed.action) return [`${fresh.action} it, where the review said "${reviewed.action}"`]
  const more = (verb: string, noun: string, measure: (plan: ComparedPlan) => number): string | false =>
    measure(fresh) > measure(reviewed) && `${verb} ${count(measure(fresh), noun)} (reviewed: ${measure(reviewed)})`
  const fields = furtherFields(shape, reviewed, fresh)
  const given = new Set(reviewed.confirmations.map(({ id }) => id))
  const unconfirmed = fresh.confirmations.filter(({ id }) => !given.has(id)).map(({ id }) => `"${id}"`)
  const hadNoTotal = reviewed.isPreview && reviewed.nodesAfter === 0
  // An autoscaler moves the number of nodes that a roll takes, and the review was of all of them.
  const startsRolling = countRolled(reviewed.effects) === 0 && countRolled(fresh.effects) > 0
  return those(
    fields.length > 0 && `change more of ${listWords(fields)}`,
    more('destroy', 'node', ({ effects }) => countDestroyed(effects).nodes),
    more('detach', 'node', ({ effects }) => countDetached(effects)),
    more('destroy', 'disk', ({ effects }) => countDestroyed(effects).disks),
    more('destroy', 'part', ({ effects }) => effects.parts?.length ?? 0),
    startsRolling && `roll ${count(countRolled(fresh.effects), 'node')}`,
    !hadNoTotal && fresh.nodesAfter > reviewed.nodesAfter && more('add', 'node', added),
    !reviewed.isPreview && more('write', 'Secret', secretsWritten),
    unconfirmed.length > 0 && `need the confirmation ${listWords(unconfirmed)}`,
    !atLeast(reviewed.role, fresh.role) && `need the ${fresh.role} role`,
  )
}
