import { diffSpecs } from '@/lib/core/diff'
import type { Dialect } from '@/lib/core/formats'
import { isWithin, joinPath, type Spec } from '@/lib/core/json'
import { isPlaceholder, normalise } from '@/lib/core/normalise'
import { errorAt, NAME_PATH, type Problem, questionAt, warningAt } from '@/lib/core/problem'
import { type BlockShape, hasField, shapeOf } from '@/lib/core/shape'
import { mergeProblems } from '@/lib/core/validate'
import { didYouMean, listWords } from '@/lib/core/words'
import { withAnswer } from './answers'
import { conform } from './conform'
import { argumentsOf } from './dialect'
import { type Draft, placeProblem } from './draft'
import type { Answer, Found, PlacedProblem } from './found'
import type { Source } from './source'

/** Turns what a reader found into a draft. `used` gathers the answers that applied to it. */
export function finish(found: Found, key: string, answers: Answer[], used: Set<Answer>): Draft {
  const { kind, dialect, label, at } = found
  const shape = shapeOf(kind.schema)
  const conformed = conform(shape, found.arguments, dialect)
  let { name, problem: nameProblem } = readName(found.name)
  let { input } = conformed

  const answered = answers.filter(
    ({ resource, path }) =>
      (resource === undefined || [key, name, label].includes(resource)) &&
      (path === NAME_PATH || hasField(shape, path)),
  )
  for (const answer of answered) {
    used.add(answer)
    if (answer.path === NAME_PATH) name = String(answer.value ?? '').trim()
    else input = withAnswer(shape, input, answer.path, answer.value)
  }

  const unused = new Set<string>()
  const { patch, problems } = normalise(shape, input, dialect && unusedArgument(kind.label, dialect, unused))
  const settled = [...unused, ...answered.map(({ path }) => path)]
  const open = [...(nameProblem ? [nameProblem] : []), ...conformed.problems].filter(
    ({ path }) => !settled.some((done) => isWithin(path, done)),
  )
  const own = found.problems.filter(({ path, severity }) => severity === 'warning' || !settled.includes(path))
  const read = found.refine?.(patch) ?? patch
  const reading = [...open, ...problems, ...(found.refine ? filledIn(shape, patch, read) : [])]
  const unsaid = mergeProblems(reading, dialect?.askIfNew?.(read) ?? []).slice(reading.length)
  const places = conformed.places.set(NAME_PATH, found.name?.at ?? at)
  const draft = { ...at, key, label, name, places }
  const place = ({ at, ...problem }: Problem & Partial<PlacedProblem>): Draft['problems'][number] => ({
    ...placeProblem(draft, problem),
    ...at,
  })
  return {
    ...draft,
    kind: kind.id,
    account: found.account,
    spec: dialect?.read?.(read) ?? read,
    delete: found.delete || undefined,
    ignoreChanges: found.ignoreChanges?.length ? found.ignoreChanges : undefined,
    problems: [...own, ...mergeProblems(reading, dialect?.review?.(read) ?? [])].map(place),
    ifNew: unsaid.map(place),
  }
}

function filledIn(shape: BlockShape, before: Spec, after: Spec): Problem[] {
  const paths = diffSpecs(shape, before, after).flatMap((change) => (change.after === null ? change.path : []))
  const message = `Left unset, as the output holds them whether or not they were set: ${listWords(paths, 'and', 50)}.`
  return paths.length > 0 ? [warningAt('', message)] : []
}

function readName(source: Source | undefined): { name: string; problem?: PlacedProblem } {
  if (!source) return { name: '' }
  const refuse = (problem: Problem): ReturnType<typeof readName> => ({
    name: '',
    problem: { ...problem, at: source.at },
  })
  if (source.type === 'unknown') return refuse({ ...source.doubt, path: NAME_PATH })
  if (source.type !== 'scalar') return refuse(errorAt(NAME_PATH, 'Must be text.'))
  const name = String(source.value ?? '').trim()
  return isPlaceholder(name) ? refuse(questionAt(NAME_PATH, `${name} is a placeholder. What should it be?`)) : { name }
}

function unusedArgument(kindLabel: string, dialect: Dialect, unused: Set<string>) {
  return (block: BlockShape, key: string, parent: string): Problem => {
    const name = key.trimEnd()
    const hint = didYouMean(name, [...argumentsOf(block, dialect).keys()])
    unused.add(joinPath(parent, name))
    const message = `"${name.slice(0, 80)}" is not imported: Nodeyard's ${kindLabel} has no such setting.${hint}`
    return warningAt(joinPath(parent, name), message)
  }
}
