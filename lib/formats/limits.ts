const MB = 1024 * 1024

/** What one import may hold. docs/import-export.md lists these. */
export const LIMITS = {
  files: 2000,
  /** In characters, for a file that is parsed in full. */
  fileSize: 2 * MB,
  /** In characters, for all files together, and so for the output of `terraform show -json`. */
  totalSize: 20 * MB,
  depth: 100,
  aliases: 1000,
  /** The values in one YAML file once its aliases are expanded. */
  values: 500_000,
  resources: 1000,
  /** Evaluation steps. A value that is built counts by its size, so this bounds memory too. */
  steps: 3_000_000,
  moduleDepth: 16,
} as const

export const megabytes = (characters: number): string => `${characters / MB} MB`
