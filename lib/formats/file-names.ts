const READABLE = /\.(tf|tofu|tfvars|json|ya?ml|md|markdown|sh|bash)$/i

/** Whether a file inside a folder is worth reading. A file that is named by itself is always read. */
export function isImportable(name: string): boolean {
  return READABLE.test(name) && !name.startsWith('.') && name !== 'package-lock.json'
}

export function isSkippedFolder(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules'
}

const AUTOMATIC = [/(^|\/)terraform\.tfvars$/, /(^|\/)terraform\.tfvars\.json$/, /\.auto\.tfvars(\.json)?$/]

/** Terraform loads these files of variables by their names, in this order. */
export const loadingRank = (path: string): number => AUTOMATIC.findIndex((pattern) => pattern.test(path))

export const loadsByItself = (path: string): boolean => loadingRank(path) >= 0

/** A file of variables that counts only when it is chosen. */
export const isChoosable = (path: string): boolean => /\.tfvars(\.json)?$/i.test(path) && !loadsByItself(path)
