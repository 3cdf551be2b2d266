/** A `question` is a value that only the user or the account can supply. It blocks apply, as an error does. */
type Severity = 'error' | 'warning' | 'question'

export interface Problem {
  severity: Severity
  /** Dotted, from the spec's root, with list positions as numbers. Empty for the resource as a whole. */
  path: string
  message: string
  /** Values that would answer a question or mend an error. */
  options?: string[]
}

/** Stands for the resource's top-level name, which is not part of its spec. */
export const NAME_PATH = '$name'

/** Stands for the account that an imported resource goes to. */
export const ACCOUNT_PATH = '$account'

export const errorAt = (path: string, message: string, options?: string[]): Problem => ({
  severity: 'error',
  path,
  message,
  options,
})

export const warningAt = (path: string, message: string): Problem => ({ severity: 'warning', path, message })

export const questionAt = (path: string, message: string, options?: string[]): Problem => ({
  severity: 'question',
  path,
  message,
  options,
})

export const isBlocking = (problem: Problem): boolean => problem.severity !== 'warning'
