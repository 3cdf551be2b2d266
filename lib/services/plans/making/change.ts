import { touches, worstEffect } from '@/lib/core/diff'
import { changesOf, refusedChanges, refusedFirstValues, withoutEchoes } from '@/lib/core/edit'
import { rebaseEdit } from '@/lib/core/edit-conflicts'
import { type Spec, valueAt } from '@/lib/core/json'
import { applyPatch } from '@/lib/core/merge'
import type { Patch } from '@/lib/core/normalise'
import { secretsIn } from '@/lib/core/secrets'
import { fieldAt, leavesOf, shapeOf } from '@/lib/core/shape'
import { editProblems } from '@/lib/core/validate'
import { refuseBlocking, ServiceError } from '@/lib/services/errors'
import { type AssessedWork, assessWork } from './assess'
import type { PlanDraft } from './plan-draft'
import { planReplacement } from './replacement'
import { resolveSpec } from './resolve'
import { type Existing, partsOf, plannersOf } from './subject'
import { draftWhileAsleep, wakingOf } from './while-asleep'

type Edit = { from?: Patch }

/** What is left of a patch once echoes and others' changes are allowed for, and the spec that it gives. */
function readEdit({ kind, name, row }: Existing, before: Spec, given: Patch, edit: Edit | undefined) {
  const { patch, conflicts } = edit?.from
    ? rebaseEdit(kind, { patch: given, from: edit.from, present: before, applied: row.applied })
    : { patch: edit ? given : withoutEchoes(kind, given, before, row.applied ?? {}), conflicts: [] }
  const wanted = applyPatch(shapeOf(kind.schema), before, patch)
  if (conflicts.length > 0)
    throw new ServiceError('stale', `${name} has changed since you began editing it.`, conflicts)
  const problems = editProblems(kind, name, before, wanted)
  refuseBlocking(problems)
  return { patch, wanted, problems }
}

/** A file's patch has no `from`. An edit's says what its fields held when the edit began. */
export async function draftChange(existing: Existing, given: Patch, edit?: Edit): Promise<PlanDraft> {
  const waking = wakingOf(existing)
  if (waking.spec === existing.before) return draftAsIs(existing, given, edit)
  const { patch, wanted } = readEdit(existing, waking.spec, given, edit)
  return draftWhileAsleep(existing, { patch, wanted }, (sleeping) => draftAsIs(existing, sleeping, {}))
}

/** Changes the spec that the cloud has now, even where that is the one that the pool sleeps with. */
export async function draftAsIs(existing: Existing, given: Patch, edit?: Edit): Promise<PlanDraft> {
  const { kind, name, ref, row, observed, before, survey } = existing
  const shape = shapeOf(kind.schema)
  const { patch, wanted, problems } = readEdit(existing, before, given, edit)
  const { after, secrets, notes, warnings } = await resolveSpec(existing, wanted, before, patch)
  const changes = changesOf(kind, before, after)
  refuseBlocking([...refusedChanges(kind, changes, after), ...(row.adopted ? [] : refusedFirstValues(kind, changes))])
  const asked = leavesOf(shape).filter(({ path }) => valueAt(patch, path) !== undefined || touches(changes, path))
  const isScaling = changes.every(({ path }) => fieldAt(shape, path).role === 'operator')
  const isReplacement = worstEffect(changes) === 'replace'
  // Were a typed secret an operator's to plan, "no changes" would tell them that they had guessed it.
  const isOperators = isScaling && !isReplacement && secretsIn(shape, patch).length === 0
  const draft = {
    resourceId: row.id,
    incarnation: observed.incarnation,
    role: isOperators ? ('operator' as const) : ('editor' as const),
    before,
    after,
    secrets,
    changes,
    claims: asked.filter((leaf) => !isOperators || leaf.role === 'operator').map(({ path }) => path),
    nodesBefore: observed.wantedNodes,
  }
  if (changes.length === 0) {
    const nothing = {
      steps: [],
      consequences: notes,
      confirmations: [],
      warnings: [...problems, ...warnings],
      nodesAfter: observed.wantedNodes,
    }
    return { ...draft, ...nothing, action: 'none', title: `No changes to ${kind.label} ${name}` }
  }

  const parts = await partsOf(existing, row)
  async function planInPlace(): Promise<AssessedWork> {
    const request = { ref, name, parts, observed, before, after, changes, pickNodes: survey.pickNodes }
    const planned = await plannersOf(existing).update(request)
    const nodesBefore = planned.nodesBefore ?? observed.wantedNodes
    const action = isReplacement ? 'replace' : 'update'
    return assessWork(existing, { action, role: draft.role, planned, nodesBefore }, after)
  }
  const hasSuccessor = isReplacement && kind.replacement === 'successor'
  const work = await (hasSuccessor ? planReplacement(existing, after, changes, parts) : planInPlace())
  return {
    ...draft,
    ...work,
    title: `${isReplacement ? 'Replace' : isScaling ? 'Scale' : 'Change'} ${kind.label} ${name}`,
    consequences: [...work.consequences, ...notes],
    warnings: [...problems, ...warnings, ...work.warnings],
  }
}
