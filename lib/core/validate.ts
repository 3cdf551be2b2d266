import type * as z from 'zod'
import { isWithin, type Spec, valueAt } from './json'
import type { Kind } from './kind'
import { withDefaults } from './merge'
import { normalise, type Patch } from './normalise'
import { errorAt, NAME_PATH, type Problem } from './problem'
import { shapeOf } from './shape'
import { count, listWords } from './words'

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined && issue.code !== 'custom') return 'Required.'
  switch (issue.code) {
    case 'invalid_type':
      return issue.expected === 'int' ? 'Must be a whole number.' : issue.input === null ? 'Needs a value.' : undefined
    case 'invalid_value':
      return `Must be ${listWords(issue.values.map(String), 'or', 20)}.`
    case 'invalid_key':
      return issue.issues[0]?.message
    case 'not_multiple_of':
      return `Must be a multiple of ${issue.divisor}.`
    case 'too_small':
      return describeBound(issue.origin, issue.inclusive === false ? 'more than' : 'at least', Number(issue.minimum))
    case 'too_big':
      return describeBound(issue.origin, issue.inclusive === false ? 'less than' : 'at most', Number(issue.maximum))
    default:
      return undefined
  }
}

function describeBound(origin: string, relation: string, limit: number): string {
  if (origin === 'string') return `Must have ${relation} ${count(limit, 'character')}.`
  if (origin === 'array') return `Must have ${relation} ${count(limit, 'entry', 'entries')}.`
  return `Must be ${relation} ${limit.toLocaleString('en-US')}.`
}

/** What a schema refuses, each at its field. */
export function schemaProblems(schema: z.ZodType, value: unknown, rootPath = ''): Problem[] {
  const issues = schema.safeParse(value, { error: describeIssue }).error?.issues ?? []
  return issues.map((issue) => errorAt(issue.path.join('.') || rootPath, issue.message))
}

/** Every rule that needs no account, on a whole spec. */
export function specProblems(kind: Kind, name: string, spec: Spec): Problem[] {
  const problems = schemaProblems(kind.schema, spec)
  return problems.length > 0 ? problems : (kind.review?.({ name, spec }) ?? [])
}

/** A value that could not be read, or is still a question, would only fail the rules a second time. */
export function mergeProblems(reading: Problem[], rules: Problem[]): Problem[] {
  const isEcho = (rule: Problem): boolean =>
    reading.some(({ path, severity }) => severity !== 'warning' && path !== '' && isWithin(rule.path, path))
  return [...reading, ...rules.filter((rule) => !isEcho(rule))]
}

export interface Checked {
  /** The input, normalised. */
  patch: Patch
  /** The same with defaults. It is of the kind's type only when no problem is blocking. */
  spec: Spec
  problems: Problem[]
}

/** Checks input as the spec of a new resource. The browser, `nodeyard check` and the server all come here. */
export function checkNew(kind: Kind, name: string, input: unknown): Checked {
  const shape = shapeOf(kind.schema)
  const { patch, problems } = normalise(shape, input)
  const spec = withDefaults(shape, patch)
  const nameProblems = schemaProblems(kind.name, name === '' ? undefined : name, NAME_PATH)
  return { patch, spec, problems: [...nameProblems, ...mergeProblems(problems, specProblems(kind, name, spec))] }
}

/** Checks an edit. What the cloud already holds is not the user's fault, even where our rules dislike it. */
export function editProblems(kind: Kind, name: string, before: Spec, after: Spec): Problem[] {
  const key = ({ path, message }: Problem): string => `${path}\n${message}`
  const inherited = new Set(specProblems(kind, name, before).map(key))
  // Turning auto-upgrade on hands the version to the cloud. It does not make the version that it reports a pinned one.
  const handedOver = (kind.unowned?.(after) ?? []).filter(
    (path) => valueAt(after, path) !== undefined && valueAt(before, path) === valueAt(after, path),
  )
  const isFresh = (problem: Problem): boolean => !inherited.has(key(problem)) && !handedOver.includes(problem.path)
  const fresh = schemaProblems(kind.schema, after).filter(isFresh)
  if (fresh.length > 0) return fresh
  return (kind.review?.({ name, spec: after }) ?? []).filter(isFresh)
}
