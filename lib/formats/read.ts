import { stableJson, valueAt } from '@/lib/core/json'
import { isBlocking, questionAt } from '@/lib/core/problem'
import { listWords } from '@/lib/core/words'
import { kindOf } from '@/lib/providers/specs'
import { type Draft, type FileProblem, fileProblem, placeProblem } from './draft'
import { loadsByItself } from './file-names'
import { finish } from './finish'
import { type Answer, Findings } from './found'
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
  answers?: Answer[]
  /** Names, or labels such as Terraform addresses. Other resources are left out, with their problems. */
  only?: string[]
}

export interface Reading {
  resources: Draft[]
  /** Those of the files, and those of every draft. The kinds' own rules have not run. */
  problems: FileProblem[]
}

/** Turns files of any supported format into drafts. It opens no file, runs nothing and calls nobody. */
export async function readResources(files: SourceFile[], options: ReadOptions = {}): Promise<Reading> {
  const findings = new Findings()
  try {
    refuseExcess([...files, ...(options.varFiles ?? [])])
    const tidied = files.map(tidy)
    await find(
      tidied.filter((file) => !isSecondHand(file)),
      options,
      findings,
    )
    if (findings.resources.length === 0 && !findings.problems.some(isBlocking))
      await find(tidied.filter(isSecondHand), options, findings)
  } catch (error) {
    if (!(error instanceof LimitError)) throw error
    return { resources: [], problems: [fileProblem('error', error.message)] }
  }

  const used = new Set<Answer>()
  const seen = new Map<string, number>()
  const drafts = findings.resources.map((found) => {
    // Without its line, so that an answer outlives an edit further up the file.
    const key = `${found.at.file}#${found.label}`
    const number = (seen.get(key) ?? 0) + 1
    seen.set(key, number)
    return finish(found, number === 1 ? key : `${key}#${number}`, options.answers ?? [], used)
  })
  const { problems } = findings
  const isNamed = ({ name, label }: Draft, wanted: string): boolean => wanted === name || wanted === label
  const resources = drafts.filter((draft) => options.only?.some((wanted) => isNamed(draft, wanted)) ?? true)
  for (const wanted of options.only ?? []) {
    if (!drafts.some((draft) => isNamed(draft, wanted)))
      problems.push(fileProblem('error', `The files define no "${wanted}".`))
  }
  questionRepeats(resources)
  if (resources.length === 0 && !problems.some(isBlocking)) problems.push(nothingFound(files, findings))
  for (const { path } of resources.length > 0 ? (options.answers ?? []).filter((answer) => !used.has(answer)) : []) {
    problems.push(fileProblem('error', `The answer for "${path}" fits no resource in these files.`))
  }
  const all = [...problems, ...resources.flatMap((draft) => draft.problems)]
  if (all.length <= LIMITS.problems) return { resources, problems: all }
  const tooMany = fileProblem('error', `There are ${all.length} problems. These are the first ones.`)
  return { resources: [], problems: [tooMany, ...all.slice(0, 100)] }
}

async function find(files: SourceFile[], options: ReadOptions, findings: Findings): Promise<void> {
  const { terraform, variables, shown, manifests, scripts } = sortFiles(files, findings)
  const given = options.variables ?? {}
  if (variables.length > 0) findings.others.add('Terraform variables')
  if (scripts.length > 0) findings.others.add('a script')
  if (terraform.length > 0) {
    const named = variables.filter((file) => !file.incidental && !loadsByItself(file.path))
    const chosen = [...named, ...(options.varFiles ?? []).map(tidy)]
    for (const file of chosen) findings.attempt(() => refuseUnreadable(file))
    const { readTerraform } = await import('./terraform/read')
    await readTerraform(terraform, { found: variables, chosen, given }, findings)
  }
  for (const file of shown) findings.attempt(() => readShowJson(file, findings))
  readManifests(manifests, findings)
  for (const file of scripts) findings.attempt(() => readCommands(file, given, findings))
}

/** Applying two definitions of one resource would leave whichever came last. */
function questionRepeats(drafts: Draft[]): void {
  const seen = new Map<string, Draft>()
  for (const draft of drafts.filter(({ name }) => name !== '')) {
    const { scopePaths } = kindOf(draft.kind)
    if (draft.problems.some((problem) => isBlocking(problem) && scopePaths.includes(problem.path))) continue
    const scope = scopePaths
      .flatMap((path) => [path, `${path}Ref`, `${path}Selector`])
      .map((path) => valueAt(draft.spec, path))
    const identity = stableJson([draft.kind, draft.name, draft.account, scope])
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
