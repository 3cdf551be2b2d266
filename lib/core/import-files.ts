/** The command line, the page and the server all hold an import to these. */
export const IMPORT_LIMITS = { files: 2000, totalSize: 20 * 1024 * 1024 } as const

const READABLE = /\.(tf|tofu|tfvars|json|ya?ml|md|markdown|sh|bash)$/i

/** Whether a file inside a folder is worth reading. A file that is named by itself is always read. */
export function isImportable(name: string): boolean {
  return READABLE.test(name) && !name.startsWith('.') && name !== 'package-lock.json'
}

export function isSkippedFolder(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules'
}
