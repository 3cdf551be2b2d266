import type { TerraformMapping } from '@/lib/core/formats'
import type { Kind } from '@/lib/core/kind'
import { shapeOf } from '@/lib/core/shape'
import { kinds } from '@/lib/providers/specs'
import { specPathOf } from '../dialect'
import type { Found, PlacedProblem } from '../found'
import { type Block, type Body, namesIn } from '../hcl/syntax'
import { type Source, type SourceObject, textAt } from '../source'
import { readBody } from './body'
import type { Repetition } from './repeat'

export type Mapped = { kind: Kind; mapping: TerraformMapping }

export const MAPPED: Mapped[] = kinds.flatMap((kind) =>
  kind.formats?.terraform ? [{ kind, mapping: kind.formats.terraform }] : [],
)

export const RESOURCE_TYPES: string[] = MAPPED.flatMap(({ mapping: { type } }) =>
  typeof type === 'string' ? type : [],
)

const REPEATING = ['count', 'for_each']
const MODULE_ADDRESS = ['source', 'version']
const TERRAFORM_ONLY = ['depends_on', 'provider', 'providers', 'provisioner', 'connection', 'timeouts']

/** One instance of a resource block, or of a module call that stands for a kind. */
export function readResource(block: Block, { kind, mapping }: Mapped, repetition: Repetition, label: string): Found {
  const { attributes, blocks } = block.body()
  const skipped = [...REPEATING, ...TERRAFORM_ONLY, 'lifecycle', ...(block.type === 'module' ? MODULE_ADDRESS : [])]
  const own: Body = {
    attributes: new Map([...attributes].filter(([name]) => !skipped.includes(name))),
    blocks: blocks.filter(({ type }) => !skipped.includes(type)),
  }
  const lifecycles = blocks.filter(({ type }) => type === 'lifecycle').map((lifecycle) => lifecycle.body())
  const unused = [
    ...namesOfParts(block.body()).filter(([name]) => TERRAFORM_ONLY.includes(name)),
    ...lifecycles.flatMap(namesOfParts).filter(([name]) => name !== 'ignore_changes'),
  ]
  const problems = unused.map(([name, at]): PlacedProblem => {
    return { severity: 'warning', path: '', message: `"${name}" is not imported: it concerns Terraform alone.`, at }
  })
  const written = readBody(own, repetition.scope, block.at)
  const ownName = [block.labels.at(-1), repetition.key].filter((part) => part !== undefined).join('-')
  return {
    kind,
    at: block.at,
    label,
    name: takeName(written, mapping, ownName),
    arguments: written,
    dialect: mapping,
    ignoreChanges: lifecycles.flatMap((lifecycle) => ignoredPaths(lifecycle, { kind, mapping })),
    problems,
  }
}

function namesOfParts({ attributes, blocks }: Body): [string, Block['at']][] {
  return [...[...attributes].map(([name, { at }]) => ({ type: name, at })), ...blocks].map(({ type, at }) => [type, at])
}

/** Takes the name out of the arguments. */
export function takeName({ entries, at }: SourceObject, mapping: TerraformMapping, label: string): Source {
  const isSet = (node?: Source): node is Source =>
    node !== undefined && (node.type !== 'scalar' || Boolean(textAt(node)))
  const [name, other] = mapping.names.map((key) => entries.get(key)).filter(isSet)
  for (const key of mapping.names) entries.delete(key)
  const ask = (message: string, options: (string | undefined)[], place = at): Source => {
    return {
      type: 'unknown',
      doubt: { severity: 'question', message, options: options.flatMap((text) => text ?? []) },
      at: place,
    }
  }
  if (name && other && textAt(name) !== textAt(other)) {
    return ask(`${mapping.names.join(' and ')} differ. Which is the name?`, [textAt(name), textAt(other)], other.at)
  }
  if (name) return name
  if (mapping.labelIsName) return { type: 'scalar', value: label, at }
  const prefix = entries.get('name_prefix')
  if (!isSet(prefix))
    return ask('No name is given, and Nodeyard needs one. What should it be?', [label.replaceAll('_', '-')])
  entries.delete('name_prefix')
  return ask(
    'Terraform makes up the name from name_prefix. What should it be?',
    [textAt(prefix)?.replace(/-$/, '')],
    prefix.at,
  )
}

function ignoredPaths({ attributes }: Body, { kind, mapping }: Mapped): string[] {
  const listed = attributes.get('ignore_changes')?.value
  const shape = shapeOf(kind.schema)
  return (listed?.type === 'tuple' ? listed.items : listed ? [listed] : []).flatMap((item) => {
    // Terraform 0.11 and the JSON syntax write them in quotes.
    const names = item.type === 'literal' ? (String(item.value).match(/[\w*-]+/g) ?? []) : namesIn(item)
    if (names[0] === 'all' || names[0] === '*') return shape.fields.map(({ path }) => path)
    return specPathOf(shape, names, mapping) || []
  })
}
