import { valueAt } from '@/lib/core/json'
import { isBlocking } from '@/lib/core/problem'
import { MASK, mapSecrets } from '@/lib/core/secrets'
import { shapeOf } from '@/lib/core/shape'
import { kindOf } from '@/lib/providers/specs'
import type { Caller } from '../caller'
import { invalid, notFound, refuseBlocking } from '../errors'
import { planFromFile } from '../plans/from-file'
import type { PlanView } from '../plans/views'
import { parseImport, readFiles } from './internal'
import { type ImportPlanInput, importPlanInput } from './views'

/** The files are read again, so that a password goes from them into sealed storage without passing through a reply. */
export async function planImport(caller: Caller, given: ImportPlanInput): Promise<PlanView> {
  const input = parseImport(importPlanInput, given)
  const { resources, problems, accountOf } = await readFiles(caller, input)
  // A file that could not be read may be the one that overrides a variable.
  refuseBlocking(problems.filter(({ resource }) => resource === null))
  const draft = resources.find(({ key }) => key === input.key)
  if (!draft) throw notFound('draft in these files')
  const account = accountOf(draft)
  if (!('id' in account)) throw invalid([account])
  // A spec that was edited by hand has settled whatever was wrong in its fields.
  refuseBlocking(draft.problems.filter((problem) => isBlocking(problem) && (!input.spec || problem.path === '')))

  const fromFiles = (secret: string, path: string): string | undefined =>
    secret === MASK ? (valueAt(draft.spec, path) as string | undefined) : secret
  const spec = input.spec ? mapSecrets(shapeOf(kindOf(draft.kind).schema), input.spec, fromFiles) : draft.spec
  const { kind, ignoreChanges } = draft
  const file = {
    kind,
    name: input.name ?? draft.name,
    account: account.name,
    spec,
    delete: draft.delete,
    ignoreChanges,
  }
  // A form's spec holds defaults, which must not reach a resource that exists.
  return planFromFile(caller, file, { mustBeNew: input.spec !== undefined })
}
