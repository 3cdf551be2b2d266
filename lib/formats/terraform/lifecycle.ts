import { type BlockShape, fieldAt, type Shape, shapeOf } from '@/lib/core/shape'
import { didYouMean } from '@/lib/core/words'
import { argumentsOf, specPathOf } from '../dialect'
import type { Found, PlacedProblem } from '../found'
import type { Scope } from '../hcl/scope'
import { type Body, type Expression, namesIn } from '../hcl/syntax'
import { type Place, textAt } from '../source'
import { unsupportedIn } from '../unknown-argument'
import { readAttribute } from './body'
import { failedCondition } from './conditions'
import type { Mapped } from './mapped'

const HEEDED = ['ignore_changes', 'prevent_destroy', 'precondition']
const TERRAFORM_ONLY = ['create_before_destroy', 'replace_triggered_by', 'postcondition', 'action_trigger']

export function namesOfParts({ attributes, blocks }: Body): [string, Place][] {
  return [...[...attributes].map(([name, { at }]) => ({ type: name, at })), ...blocks].map(({ type, at }) => [type, at])
}

export function concernsTerraform([name, at]: [string, Place]): PlacedProblem {
  return { severity: 'warning', path: '', message: `"${name}" is not imported: it concerns Terraform alone.`, at }
}

const mistake = (message: string, at: Place): PlacedProblem => ({ severity: 'error', path: '', message, at })

/** What a resource's `lifecycle` block asks for. */
export function readLifecycle(
  { blocks }: Body,
  mapped: Mapped,
  scope: Scope,
): Pick<Found, 'ignoreChanges' | 'protected' | 'problems'> {
  const lifecycles = blocks.filter(({ type }) => type === 'lifecycle').map((block) => block.body())
  const problems = lifecycles
    .flatMap(namesOfParts)
    .filter(([name]) => !HEEDED.includes(name))
    .map(([name, at]) => {
      if (TERRAFORM_ONLY.includes(name)) return concernsTerraform([name, at])
      return mistake(`There is no "${name}" in lifecycle.${didYouMean(name, [...HEEDED, ...TERRAFORM_ONLY])}`, at)
    })
  const result = { ignoreChanges: [] as string[], protected: false, problems }
  for (const lifecycle of lifecycles) {
    const broken = failedCondition(lifecycle, 'precondition', scope)
    if (broken) problems.push(mistake('This precondition does not hold.', broken))
    const listed = lifecycle.attributes.get('ignore_changes')?.value
    for (const item of listed?.type === 'tuple' ? listed.items : listed ? [listed] : []) {
      const ignored = ignoredBy(item, mapped)
      if (Array.isArray(ignored)) result.ignoreChanges.push(...ignored)
      else problems.push(ignored)
    }
    const guard = lifecycle.attributes.get('prevent_destroy')
    const word = guard ? textAt(readAttribute(guard, scope)) : 'false'
    if (guard && word !== 'true' && word !== 'false')
      problems.push(mistake('"prevent_destroy" must be true or false.', guard.at))
    result.protected ||= word === 'true'
  }
  return result
}

function ignoredBy(item: Expression, { kind, mapping }: Mapped): string[] | PlacedProblem {
  const shape = shapeOf(kind.schema)
  // Terraform 0.11 and the JSON syntax write them in quotes.
  const names =
    item.type === 'literal' ? (String(item.value).match(/(?<=\[")[^"]+(?="\])|[\w*-]+/g) ?? []) : namesIn(item)
  if (names[0] === 'all' || names[0] === '*') return shape.fields.map(({ path }) => path)
  const path = specPathOf(shape, names, mapping)
  if (path) {
    const isInMap = fieldAt(shape, path).type === 'map' && specPathOf(shape, names.slice(0, -1), mapping) === path
    return [isInMap ? `${path}.${names.at(-1)}` : path]
  }

  // A misspelt one would leave its field to be changed.
  let block: BlockShape = shape
  for (const name of names.filter((key) => key !== '0')) {
    const fields = argumentsOf(block, mapping)
    const field: Shape | undefined = fields.get(name)
    if (field?.type === 'block') {
      block = field
      continue
    }
    const isReal = unsupportedIn(block, mapping).has(name) || mapping.names.includes(name)
    const hint = isReal ? '' : didYouMean(name, [...fields.keys()])
    return hint ? mistake(`There is no argument "${name}" to ignore.${hint}`, item.at) : []
  }
  return []
}
