import type * as z from 'zod'
import type { Account } from '@/db/schema'
import { withoutIgnored } from '@/lib/core/edit'
import type { Kind } from '@/lib/core/kind'
import { errorAt, isBlocking, NAME_PATH } from '@/lib/core/problem'
import { hasField, shapeOf } from '@/lib/core/shape'
import { checkNew, mergeProblems } from '@/lib/core/validate'
import { didYouMean, listWords } from '@/lib/core/words'
import { findKind, kinds, providerOf } from '@/lib/providers/specs'
import { visibleAccounts } from '../accounts/internal'
import { type Caller, requireRole } from '../caller'
import { invalid, isServiceError, notFound, refuseBlocking, ServiceError } from '../errors'
import { parseInput } from '../input'
import { draftChange } from './making/change'
import { draftCreation } from './making/creation'
import { planDeletion } from './making/deletion'
import { type Found, findNamesakes, findSubject } from './making/find'
import { readPatch } from './making/patch'
import { storePlan } from './making/store'
import { partsOf, readExisting } from './making/subject'
import { type PlanView, type ResourceFile, resourceFile } from './views'

type File = z.output<typeof resourceFile>

async function accountAndKind(caller: Caller, file: File): Promise<{ account: Account; kind: Kind }> {
  const [account] = file.account ? await visibleAccounts(caller, file.account) : []
  if (!account) throw notFound(`account as "${file.account}"`)
  requireRole(caller, account.id, file.delete ? 'editor' : 'operator', 'account')
  const kind = findKind(file.kind)
  const known = kinds.map(({ id }) => id)
  if (!kind)
    throw invalid([errorAt('kind', `Must be ${listWords(known, 'or')}.${didYouMean(file.kind, known)}`, known)])
  if (kind.provider !== account.provider) {
    throw invalid([
      errorAt(
        'account',
        `${account.name} is an account on ${providerOf(account.provider).label}, which has no ${kind.id}.`,
      ),
    ])
  }
  return { account, kind }
}

/** Finds the file's resource. A file that cannot even be placed gets all its other problems told at once. */
async function locateFile(account: Account, kind: Kind, file: File): Promise<Found> {
  const { patch, problems } = readPatch(kind, file.spec)
  const namesakes = await findNamesakes(account, kind, file.name)
  try {
    refuseBlocking(file.name === '' ? [errorAt(NAME_PATH, 'Required.'), ...problems] : problems)
    return await findSubject(account, kind, file.name, patch, namesakes)
  } catch (error) {
    const isRefusal = isServiceError(error) && error.code === 'invalid'
    if (file.delete || namesakes.some((row) => !row.goneAt)) throw error
    const rules = checkNew(kind, file.name, file.spec).problems.filter(({ severity }) => severity === 'error')
    if (isRefusal) throw invalid(mergeProblems(error.problems, rules))
    throw rules.some(isBlocking) ? invalid(rules) : error
  }
}

/** Plans whatever makes the cloud match a resource file. With `mustBeNew`, as for the create form, only a creation. */
export async function planFromFile(caller: Caller, input: ResourceFile, { mustBeNew = false } = {}): Promise<PlanView> {
  const file = parseInput(resourceFile, input)
  const { account, kind } = await accountAndKind(caller, file)
  const { ignoreChanges = [] } = file
  const strays = ignoreChanges.filter((path) => path === '' || !hasField(shapeOf(kind.schema), path))
  refuseBlocking(strays.map((path) => errorAt('ignoreChanges', `"${path}" is not a path of the spec.`)))
  const { subject, patch, row } = await locateFile(account, kind, file)
  if (file.delete) {
    if (!row) throw notFound(`${kind.label} as "${file.name}"`)
    return planDeletion(caller, account, row)
  }
  if (mustBeNew && row && !row.goneAt) {
    const problem = errorAt(
      NAME_PATH,
      `${file.name} exists already. Choose another name, or change the one that is there.`,
    )
    throw new ServiceError('invalid', problem.message, [problem], { resourceId: row.id })
  }
  const existing = row && (await readExisting(account, row))
  if (existing) {
    const heeded = withoutIgnored(kind, patch, existing.before, ignoreChanges)
    return storePlan(caller, existing, await draftChange(existing, heeded))
  }
  requireRole(caller, account.id, 'editor', 'account')
  return storePlan(caller, subject, await draftCreation(subject, patch, row ? await partsOf(subject) : []))
}
