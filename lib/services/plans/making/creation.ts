import { diffSpecs } from '@/lib/core/diff'
import { withDefaults } from '@/lib/core/merge'
import type { Patch } from '@/lib/core/normalise'
import type { Part } from '@/lib/core/observation'
import { NAME_PATH } from '@/lib/core/problem'
import { shapeOf } from '@/lib/core/shape'
import { schemaProblems, specProblems } from '@/lib/core/validate'
import { refuseBlocking } from '@/lib/services/errors'
import { resolveSpec } from './resolve'
import { type Draft, fromDriver } from './store'
import type { Subject } from './subject'

/** `parts` are those that an earlier resource of this name left behind. */
export async function draftCreation(subject: Subject, patch: Patch, parts: Part[]): Promise<Draft> {
  const { connection, kind, name, ref } = subject
  const shape = shapeOf(kind.schema)
  const spec = withDefaults(shape, patch)
  const problems = [...schemaProblems(kind.name, name, NAME_PATH), ...specProblems(kind, name, spec)]
  refuseBlocking(problems)

  const { after, secrets, notes, warnings } = await resolveSpec(subject, spec, null)
  const planned = fromDriver(await connection.plan({ action: 'create', ref, name, parts, after }))
  const changes = diffSpecs(shape, {}, after).map((change) => ({ ...change, effect: 'in-place' as const }))
  return {
    ...planned,
    title: `Create ${kind.label} ${name}`,
    action: 'create',
    role: 'editor',
    after,
    secrets,
    changes,
    claims: changes.map(({ path }) => path),
    consequences: [...planned.consequences, ...notes],
    warnings: [...problems, ...warnings, ...planned.warnings],
    nodesBefore: 0,
  }
}
