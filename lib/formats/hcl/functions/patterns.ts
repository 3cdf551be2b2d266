import { RE2JS, RE2JSException } from 're2js'
import type { Budget } from '../budget'
import { asString, fail, type Value } from '../value'
import type { FunctionTable } from './table'

interface Match {
  start: number
  end: number
  /** The whole match, then each group. */
  groups: (string | null)[]
  names: Record<string, number>
}

const STEPS_PER_COMPILE = 100

/** RE2 is Terraform's own dialect, and cannot be made to backtrack. */
function matchesOf(source: string, text: string, budget: Budget, most = Infinity): Match[] {
  // A counted repeat is written out, up to 1,000 times.
  budget.spend(STEPS_PER_COMPILE + source.length * (/\{\d{2}/.test(source) ? 1000 : 10))
  const pattern = compile(source)
  const [matcher, names] = [pattern.matcher(text), pattern.namedGroups()]
  const matches: Match[] = []
  for (let position = 0; matches.length < most; position = matcher.end()) {
    budget.spendOnText((text.length - position + 1) * pattern.programSize())
    if (!matcher.find()) break
    // Go skips an empty match that touches the one before it.
    if (matcher.end() === matches.at(-1)?.end) continue
    const groups = Array.from({ length: pattern.groupCount() + 1 }, (_, index) => matcher.group(index))
    matches.push({ start: matcher.start(), end: matcher.end(), groups, names })
  }
  return matches
}

function compile(source: string): RE2JS {
  try {
    return RE2JS.compile(source)
  } catch (error) {
    if (error instanceof RE2JSException) fail('The pattern is not a valid regular expression.')
    throw error
  }
}

function captured({ groups, names }: Match): Value {
  const named = Object.entries(names)
  if (named.length > 0) return new Map(named.map(([name, index]) => [name, groups[index] ?? null]))
  return groups.length > 1 ? groups.slice(1) : (groups[0] ?? null)
}

function replaceMatches(text: string, source: string, replacement: string, budget: Budget): string {
  let position = 0
  const pieces = matchesOf(source, text, budget).map(({ start, end, groups, names }) => {
    const before = text.slice(position, start)
    position = end
    budget.spendOnText(replacement.length * (1 + end - start))
    const expand = (_whole: string, braced?: string, bare?: string): string => {
      const name = braced ?? bare
      return name === undefined ? '$' : (groups[Object.hasOwn(names, name) ? Number(names[name]) : Number(name)] ?? '')
    }
    return before + replacement.replace(/\$(?:\{(\w+)\}|(\w+)|\$)/g, expand)
  })
  return pieces.join('') + text.slice(position)
}

export const patternFunctions: FunctionTable = {
  regex: ([pattern, text], budget) => {
    const [match] = matchesOf(asString(pattern), asString(text), budget, 1)
    return match ? captured(match) : fail('The pattern does not match.')
  },
  regexall: ([pattern, text], budget) => matchesOf(asString(pattern), asString(text), budget).map(captured),
  replace: ([subject, search, substitute], budget) => {
    const [text, part, replacement] = [asString(subject), asString(search), asString(substitute)]
    if (/^\/.*\/$/s.test(part)) return replaceMatches(text, part.slice(1, -1), replacement, budget)
    const pieces = part === '' ? ['', ...text, ''] : text.split(part)
    budget.spendOnText(pieces.length * (replacement.length + 1))
    return pieces.join(replacement)
  },
}
