const AUTOMATIC = [/(^|\/)terraform\.tfvars$/, /(^|\/)terraform\.tfvars\.json$/, /\.auto\.tfvars(\.json)?$/]

/** Terraform loads these files of variables by their names, in this order. */
export const loadingRank = (path: string): number => AUTOMATIC.findIndex((pattern) => pattern.test(path))

export const loadsByItself = (path: string): boolean => loadingRank(path) >= 0

/** A file of variables that counts only when it is chosen. */
export const isChoosable = (path: string): boolean => /\.tfvars(\.json)?$/i.test(path) && !loadsByItself(path)
