import { IMPORT_LIMITS } from '@/lib/core/import-files'

const MB = 1024 * 1024

/** What one import may hold. docs/import-export.md lists these. */
export const LIMITS = {
  ...IMPORT_LIMITS,
  /** In characters, for a file that is parsed in full. */
  fileSize: 2 * MB,
  /** In characters, for all the files that are parsed in full. */
  parsedSize: 8 * MB,
  depth: 100,
  aliases: 1000,
  /** In one YAML file once its aliases are expanded, or in one value that Terraform computes. */
  values: 200_000,
  documents: 5000,
  resources: 1000,
  valuesPerResource: 5000,
  problems: 50_000,
  /** In one shell command. */
  words: 1000,
  /** Evaluation steps. A value that is built counts by its size, so this bounds memory too. */
  steps: 5_000_000,
  /** Expressions that wait on one another, through references or by nesting. */
  references: 400,
  moduleDepth: 16,
} as const

export const megabytes = (characters: number): string => `${characters / MB} MB`
