import type * as z from 'zod'
import type { Account } from '@/db/schema'
import { ACCOUNT_PATH, errorAt, type Problem, questionAt } from '@/lib/core/problem'
import { atLeast } from '@/lib/core/roles'
import type { Draft } from '@/lib/formats/draft'
import { isChoosable } from '@/lib/formats/file-names'
import { type Reading, readResources } from '@/lib/formats/read'
import { kindOf, providerOf } from '@/lib/providers/specs'
import { visibleAccounts } from '../accounts/internal'
import { type Caller, roleOn } from '../caller'
import { Denial, invalid } from '../errors'
import { parseInput } from '../input'
import { importRefusal } from './access'
import type { importInput } from './views'

type Input = z.output<typeof importInput>

/** A file that is not text gets a problem of its own from the reader, where `parseInput` would refuse them all. */
export function parseImport<Schema extends z.ZodType<Input>>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input)
  if (!parsed.success) return parseInput(schema, input)
  parseInput(schema, { ...parsed.data, files: parsed.data.files.map((file) => ({ ...file, text: '' })) })
  return parsed.data
}

export interface Imported extends Reading {
  /** The account that a draft goes to, or the question that has to be answered first. */
  accountOf(draft: Draft): Account | Problem
}

export async function readFiles(caller: Caller, { files, varFiles, variables, answers }: Input): Promise<Imported> {
  const refusal = importRefusal(caller)
  if (refusal) throw new Denial('forbidden', refusal)
  const accounts = (await visibleAccounts(caller)).filter(({ id }) =>
    atLeast(roleOn(caller, id) ?? 'viewer', 'operator'),
  )
  const chosen = varFiles.map((path, index) => {
    const file = files.find((known) => known.path === path)
    if (!file) throw invalid([errorAt(`varFiles.${index}`, 'Is not among the files.')])
    return file
  })
  const reading = await readResources(
    files.map((file) => (isChoosable(file.path) ? { ...file, incidental: true } : file)),
    { varFiles: chosen, variables, answers: answers.filter(({ path }) => path !== ACCOUNT_PATH) },
  )

  function accountOf(draft: Draft): Account | Problem {
    const { provider } = kindOf(draft.kind)
    const fitting = accounts.filter((account) => account.provider === provider)
    const answer = answers.findLast(
      ({ path, resource }) => path === ACCOUNT_PATH && [undefined, draft.key, draft.name].includes(resource),
    )
    const wanted = answer?.value ?? draft.account
    const account = fitting.find(({ name }) => name === wanted) ?? (!wanted && fitting.length === 1 && fitting[0])
    if (account) return account
    const { label } = providerOf(provider)
    if (fitting.length === 0) return errorAt(ACCOUNT_PATH, `You have no account on ${label} to import it into.`)
    const absent = wanted ? `You have no account "${String(wanted).slice(0, 80)}" on ${label}. ` : ''
    return questionAt(
      ACCOUNT_PATH,
      `${absent}Which account is it in?`,
      fitting.map(({ name }) => name),
    )
  }
  return { ...reading, accountOf }
}
