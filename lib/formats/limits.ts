const MB = 1024 * 1024

/** What one import may hold. docs/import-export.md lists these. */
export const LIMITS = {
  files: 2000,
  /** In characters, for a file that is parsed in full. */
  fileSize: 2 * MB,
  /** In characters, for all files together, and so for the output of `terraform show -json`. */
  totalSize: 20 * MB,
  /** In characters, for all the files that are parsed in full. */
  parsedSize: 8 * MB,
  depth: 100,
  aliases: 1000,
  /** The values in one YAML file once its aliases are expanded. */
  values: 500_000,
  resources: 1000,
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
