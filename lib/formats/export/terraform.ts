import type { TerraformMapping } from '@/lib/core/formats'
import { isObject, type JsonObject, type Spec, valueAt } from '@/lib/core/json'
import { fieldAt, leavesOf, type Shape, shapeOf } from '@/lib/core/shape'
import { namesOf } from '../dialect'
import { braced, expression, type Line, quote } from './hcl'
import { type Argument, argumentsIn, type Exportable, inDialect, type Written } from './prepare'

const isNested = ({ shape, value }: Argument): boolean => shape?.type !== 'map' && [value].flat().some(isObject)

const assignment = ({ name, value }: Argument): Line => ({ name, value: expression(value) })

/** Attributes first, then blocks, each after an empty line. */
function linesOf(shape: Shape | undefined, block: JsonObject, mapping: TerraformMapping, first: Line[] = []): Line[] {
  const all = argumentsIn(shape, block, mapping)
  const blocks = all.filter(isNested).flatMap(({ name, value, shape: field }) =>
    [value]
      .flat()
      .filter(isObject)
      .flatMap((item) => [
        '',
        `${name} ${braced(linesOf(field?.type === 'list' ? field.item : field, item, mapping))}`,
      ]),
  )
  const attributes = [...first, ...all.filter((argument) => !isNested(argument)).map(assignment)]
  return [...attributes, ...blocks.slice(attributes.length > 0 ? 0 : 1)]
}

/** Such as `auto_scaling_config[0].password`. */
function addressOf(shape: Shape, path: string, mapping: TerraformMapping): string {
  const fields = path.split('.').map((_key, index, keys) => fieldAt(shape, keys.slice(0, index + 1).join('.')))
  return fields.map((field) => namesOf(field, mapping)[0] ?? field.key).join('[0].')
}

export function writeTerraform(resource: Exportable, given: Spec, mapping: TerraformMapping, label: string): Written {
  const { kind, name, cloud } = resource
  const { spec, omissions } = inDialect(kind, given, mapping, 'Terraform')
  const shape = shapeOf(kind.schema)
  const naming = { name: mapping.names[0] ?? 'name', value: quote(cloud?.name ?? name) }
  const importId = cloud && mapping.importId?.(cloud)
  if (cloud && !importId)
    omissions.push({ path: '', message: 'Terraform cannot import it. Applying this makes another.' })
  if (typeof mapping.type !== 'string') {
    const inputs = argumentsIn(shape, spec, mapping).map(assignment)
    const lines = [{ name: 'source', value: quote(mapping.source) }, '', naming, ...inputs]
    return { text: `module "${label}" ${braced(lines)}\n`, omissions }
  }

  const lines = linesOf(shape, spec, mapping, [naming])
  // An export holds no secret, and applying it must not clear one.
  const secrets = leavesOf(shape).filter(
    ({ secret, path }) => secret && valueAt(resource.spec, path) && !mapping.absent?.includes(path),
  )
  const ignored = [
    ...((importId && mapping.unreadable?.(spec)) || []),
    ...(cloud ? secrets : []).map(({ path }) => addressOf(shape, path, mapping)),
  ]
  if (ignored.length > 0)
    lines.push('', `lifecycle ${braced([{ name: 'ignore_changes', value: `[${ignored.join(', ')}]` }])}`)
  const target = [
    { name: 'to', value: `${mapping.type}.${label}` },
    { name: 'id', value: quote(importId ?? '') },
  ]
  const blocks = [
    ...(importId ? [`import ${braced(target)}`] : []),
    `resource "${mapping.type}" "${label}" ${braced(lines)}`,
  ]
  return { text: `${blocks.join('\n\n')}\n`, omissions }
}

/** Terraform would look for any other provider under hashicorp/. */
export function requiredProviders(mappings: TerraformMapping[]): string[] {
  const sources = new Set(mappings.flatMap(({ type, source }) => (typeof type === 'string' ? source : [])))
  const lines = [...sources]
    .sort()
    .map((source) => ({ name: source.split('/')[1] ?? '', value: expression({ source }) }))
  return lines.length > 0 ? [`terraform ${braced([`required_providers ${braced(lines)}`])}\n`] : []
}
