import { type Draft, type FileProblem, fileProblem } from './draft'
import { LIMITS, megabytes } from './limits'
import { readResourceFile } from './resource-file'
import { ReadError, type SourceFile } from './source'
import { parseYaml } from './yaml/parse'

export interface ReadOptions {
  /** As Terraform's `-var-file`: later ones win. */
  varFiles?: SourceFile[]
  /** As Terraform's `-var`. They win over every file. */
  variables?: Record<string, string>
}

export interface Reading {
  resources: Draft[]
  /** Those of the files, and those of every draft. The kinds' own rules have not run. */
  problems: FileProblem[]
}

/** Turns files of any supported format into drafts. It opens no file, runs nothing and calls nobody. */
export async function readResources(files: SourceFile[], _options: ReadOptions = {}): Promise<Reading> {
  const resources: Draft[] = []
  const problems: FileProblem[] = []
  for (const file of files) {
    try {
      if (file.text.length > LIMITS.fileSize) {
        throw new ReadError(`Larger than ${megabytes(LIMITS.fileSize)}.`, { file: file.path, line: 1 })
      }
      resources.push(...parseYaml(file).map(readResourceFile))
    } catch (error) {
      if (!(error instanceof ReadError)) throw error
      problems.push(fileProblem('error', error.message, error.at))
    }
  }
  if (resources.length + problems.length === 0) problems.push(fileProblem('error', 'There is nothing to import.'))
  return { resources, problems: [...problems, ...resources.flatMap((draft) => draft.problems)] }
}
