import { type Json, stableJson, valueAt } from '@/lib/core/json'
import { isBlocking, questionAt } from '@/lib/core/problem'
import { listWords } from '@/lib/core/words'
import { kindOf } from '@/lib/providers/specs'
import {
  type Answer,
  answerDraft,
  answerId,
  type FieldAnswer,
  fits,
  variablesAnswered,
  variablesBehind,
} from './answers'
import { type FileProblem, fileProblem, type ImportDraft, placeProblem, VARIABLE_QUESTION } from './draft'
import { loadsByItself } from './file-names'
import { finish } from './finish'
import { Findings, type Found } from './found'
import { Given } from './given'
import { LIMITS } from './limits'
import { readManifests } from './manifests/read'
import { readCommands } from './shell/read'
import { isSecondHand, refuseExcess, refuseUnreadable, sortFiles, tidy } from './sort-files'
import { LimitError, type SourceFile } from './source'
import { readShowJson } from './terraform/show-json'

export interface ReadOptions {
  /** As Terraform's `-var-file`: later ones win. */
  varFiles?: SourceFile[]
  /** As Terraform's `-var`, and for a script's variables. They win over every file. */
  variables?: Record<string, string>
  /** Terraform's `TF_VAR_` values, without that prefix. Every file wins over them. */
  environment?: Record<string, string>
  /** Each counts only while the files leave its question open. */
  answers?: Answer[]
  /** Each sets a field, whatever the files say of it. */
  overrides?: FieldAnswer[]
  /** Names, or labels such as Terraform addresses. Other resources are left out, with their problems. */
  only?: string[]
}

export interface FilesReading {
  resources: ImportDraft[]
  /** Those of the files, and those of every draft. The kinds' own rules have not run. */
  problems: FileProblem[]
  /** The ids of the answers that still had a question. */
  answered: string[]
}

/** Turns files of any supported format into drafts. It opens no file, runs nothing and calls nobody. */
export async function readResources(files: SourceFile[], options: ReadOptions = {}): Promise<FilesReading> {
  try {
    refuseExcess([...files, ...(options.varFiles ?? [])])
    return await readWithinLimits(files.map(tidy), options)
  } catch (error) {
    if (!(error instanceof LimitError)) throw error
    return refusal(fileProblem('error', error.message))
  }
}

export const refusal = (...problems: FileProblem[]): FilesReading => ({ resources: [], problems, answered: [] })

async function readWithinLimits(files: SourceFile[], options: ReadOptions): Promise<FilesReading> {
  const { answers: all = [], overrides = [], only } = options
  const variables = variablesAnswered(all)
  let { findings, given } = await findAll(files, options, variables)
  const unanswered = all.some((answer) => 'path' in answer)
    ? keyed(findings).map(([key, found]) => finish(found, key, []))
    : []
  const behind = variablesBehind(all, unanswered)
  if (behind.values.size > 0)
    ({ findings, given } = await findAll(files, options, new Map([...variables, ...behind.values])))

  const answers = all.filter((answer) => !behind.spent.has(answer) && !answerId(answer).startsWith(VARIABLE_QUESTION))
  const outcomes = { used: behind.spent, fitting: new Set<Answer>() }
  const drafts = keyed(findings).map(([key, found]) => answerDraft(found, key, { overrides, answers }, outcomes))
  const problems = [...findings.problems, ...behind.problems]
  const isNamed = ({ name, label }: ImportDraft, wanted: string): boolean => wanted === name || wanted === label
  const resources = drafts.filter((draft) => only?.some((wanted) => isNamed(draft, wanted)) ?? true)
  for (const wanted of only ?? []) {
    if (!drafts.some((draft) => isNamed(draft, wanted)))
      problems.push(fileProblem('error', `The files define no "${wanted}".`))
  }
  questionRepeats(resources)
  if (resources.length === 0 && !problems.some(isBlocking)) problems.push(nothingFound(files, findings))
  for (const answer of resources.length > 0 ? [...overrides, ...answers] : []) {
    if (!('path' in answer) || outcomes.used.has(answer)) continue
    const about = `The answer for "${answer.path}"`
    if (!outcomes.fitting.has(answer)) problems.push(fileProblem('error', `${about} fits no resource in these files.`))
    else if (!overrides.includes(answer))
      problems.push(fileProblem('warning', `${about} is not used, as the files give that value.`))
    else if (answer.resource === undefined) problems.push(...leftOutBy(answer, resources))
  }

  const everything = [...problems, ...resources.flatMap((draft) => draft.problems)]
  if (everything.length > LIMITS.problems) {
    const tooMany = fileProblem('error', `There are ${everything.length} problems. These are the first ones.`)
    return refusal(tooMany, ...everything.slice(0, 100))
  }
  const answered = [...[...outcomes.used].map(answerId), ...[...given.used].map((name) => VARIABLE_QUESTION + name)]
  return { resources, problems: everything, answered }
}

/** A value for all the resources may suit only some, as each kind spells its fields in its own way. */
function leftOutBy(override: FieldAnswer, resources: ImportDraft[]): FileProblem[] {
  // Leaving an argument out is done wherever it is not there.
  const names = resources.flatMap((draft) =>
    override.value === null || fits(override, draft) ? [] : draft.name || draft.label,
  )
  if (names.length === 0) return []
  const verb = names.length === 1 ? 'has' : 'have'
  return [fileProblem('warning', `"${override.path}" is not set on ${listWords(names)}, which ${verb} no such field.`)]
}

/** A key leaves out the line, so that an answer outlives an edit further up the file. */
function keyed({ resources }: Findings): [string, Found][] {
  const seen = new Map<string, number>()
  return resources.map((found) => {
    const key = `${found.at.file}#${found.label}`
    const number = (seen.get(key) ?? 0) + 1
    seen.set(key, number)
    return [number === 1 ? key : `${key}#${number}`, found]
  })
}

async function findAll(
  files: SourceFile[],
  options: ReadOptions,
  answers: Map<string, Json>,
): Promise<{ findings: Findings; given: Given }> {
  const [findings, given] = [new Findings(), new Given(options.variables ?? {}, answers)]
  const firstHand = files.filter((file) => !isSecondHand(file))
  await find(firstHand, options, given, findings)
  if (findings.resources.length === 0 && !findings.problems.some(isBlocking))
    await find(files.filter(isSecondHand), options, given, findings)
  return { findings, given }
}

async function find(files: SourceFile[], options: ReadOptions, given: Given, findings: Findings): Promise<void> {
  const { terraform, variables, shown, manifests, scripts } = sortFiles(files, findings)
  if (variables.length > 0) findings.others.add('Terraform variables')
  if (scripts.length > 0) findings.others.add('a script')
  if (terraform.length > 0) {
    const named = variables.filter((file) => !file.incidental && !loadsByItself(file.path))
    const chosen = [...named, ...(options.varFiles ?? []).map(tidy)]
    for (const file of chosen) findings.attempt(() => refuseUnreadable(file))
    const { readTerraform } = await import('./terraform/read')
    await readTerraform(
      terraform,
      { found: variables, chosen, given, environment: options.environment ?? {} },
      findings,
    )
  }
  for (const file of shown) findings.attempt(() => readShowJson(file, findings))
  readManifests(manifests, findings)
  for (const file of scripts) findings.attempt(() => readCommands(file, given, findings))
}

/** Applying two definitions of one resource would leave whichever came last. */
function questionRepeats(drafts: ImportDraft[]): void {
  const seen = new Map<string, ImportDraft>()
  for (const draft of drafts.filter(({ name }) => name !== '')) {
    const { scopePaths } = kindOf(draft.kind)
    if (draft.problems.some((problem) => isBlocking(problem) && scopePaths.includes(problem.path))) continue
    const scope = scopePaths
      .flatMap((path) => [path, `${path}Ref`, `${path}Selector`])
      .map((path) => valueAt(draft.spec, path))
    const identity = stableJson([draft.kind, draft.name, draft.account, draft.place, scope])
    const first = seen.get(identity)
    const message =
      first && `${first.file}:${first.line} defines this resource too. Which one is meant? Import it alone.`
    if (message) draft.problems.push(placeProblem(draft, questionAt('', message)))
    else seen.set(identity, draft)
  }
}

function nothingFound(files: SourceFile[], { others }: Findings): FileProblem {
  const isEmpty = files.every(({ text }) => text.trim() === '')
  const found =
    others.size > 0
      ? listWords([...others].map((other) => other.slice(0, 120)))
      : 'nothing in a format that can be imported'
  const message = `There is no cluster, pool or instance to import. ${isEmpty ? 'The input is empty.' : `Found ${found}.`}`
  return { ...fileProblem('error', message), file: files.length === 1 ? (files[0]?.path ?? null) : null }
}
