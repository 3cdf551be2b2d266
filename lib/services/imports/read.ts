import { and, inArray, isNull } from 'drizzle-orm'
import { database } from '@/db/client'
import { type Account, type Resource, resources } from '@/db/schema'
import { isBlocking, type Problem } from '@/lib/core/problem'
import { maskSecrets } from '@/lib/core/secrets'
import { shapeOf } from '@/lib/core/shape'
import { mergeProblems } from '@/lib/core/validate'
import { checkDraft } from '@/lib/formats/check'
import { type Draft, placeProblem } from '@/lib/formats/draft'
import { isChoosable } from '@/lib/formats/file-names'
import { kindOf } from '@/lib/providers/specs'
import { type Caller, roleOn } from '../caller'
import { compareDraft } from './compare'
import { parseImport, readFiles } from './internal'
import { type DraftView, type ImportInput, type ImportView, importInput } from './views'

/** Turns files into drafts. It stores none of their text, and writes to no cloud. */
export async function readImport(caller: Caller, given: ImportInput): Promise<ImportView> {
  const input = parseImport(importInput, given)
  const { resources: drafts, problems, accountOf } = await readFiles(caller, input)
  const names = [...new Set(drafts.map(({ name }) => name))]
  const rows = await database()
    .select()
    .from(resources)
    .where(and(inArray(resources.name, names), isNull(resources.goneAt)))
  return {
    drafts: await Promise.all(drafts.map((draft) => viewDraft(caller, draft, accountOf(draft), rows))),
    problems: problems.filter(({ resource }) => resource === null),
    varFiles: input.files.map(({ path }) => path).filter(isChoosable),
  }
}

async function viewDraft(
  caller: Caller,
  draft: Draft,
  target: Account | Problem,
  rows: Resource[],
): Promise<DraftView> {
  const { key, label, file, line, kind, name } = draft
  const { schema, scopePaths } = kindOf(kind)
  const account = 'id' in target ? target : undefined
  const namesakes = rows.filter((row) => row.accountId === account?.id && row.kind === kind && row.name === name)
  const isPlaced = !draft.problems.some((problem) => isBlocking(problem) && scopePaths.includes(problem.path))
  const comparison =
    account && isPlaced && namesakes.length > 0 ? await compareDraft(account, draft, namesakes) : undefined
  const checked = comparison ? undefined : checkDraft(draft)
  const rules = mergeProblems(draft.problems, comparison?.problems ?? []).slice(draft.problems.length)
  return {
    ...{ key, label, file, line, kind, name },
    account: account?.name ?? null,
    accountId: account?.id ?? null,
    role: (account && roleOn(caller, account.id)) ?? null,
    spec: maskSecrets(shapeOf(schema), draft.spec),
    delete: draft.delete ?? false,
    summary: checked?.summary ?? null,
    problems: [
      ...('id' in target ? [] : [placeProblem(draft, target)]),
      ...draft.problems,
      ...(checked?.problems ?? rules.map((problem) => placeProblem(draft, problem))),
    ],
    existing: comparison?.existing ?? null,
  }
}
