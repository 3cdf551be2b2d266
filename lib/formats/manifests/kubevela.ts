import { didYouMean } from '@/lib/core/words'
import { kinds } from '@/lib/providers/specs'
import type { Findings, PlacedProblem } from '../found'
import { entriesAt, itemsAt, objectOf, ReadError, type Source, sourceAt, textAt } from '../source'

export const KUBEVELA_GROUP = 'core.oam.dev'

/** Early applications called the properties `settings`. */
const COMPONENT_KEYS = ['name', 'type', 'properties', 'settings']

export function readApplication(application: Source, findings: Findings): void {
  const components = itemsAt(application, 'spec', 'components')
  if (components.length === 0) throw new ReadError('This Application has no "spec.components".', application.at)
  const types = kinds.flatMap((kind) => kind.formats?.kubevela?.type ?? [])

  for (const component of components) {
    const type = textAt(component, 'type') ?? ''
    const kind = kinds.find((known) => known.formats?.kubevela?.type === type)
    if (!kind) {
      const hint = didYouMean(type, types)
      if (hint) findings.warn(`The component type "${type}" is not imported.${hint}`, component.at)
      findings.others.add(`a KubeVela component of type ${type}`)
      continue
    }
    const given = sourceAt(component, 'properties') ?? sourceAt(component, 'settings')
    const properties = entriesAt(given).filter(([key]) => key !== 'providerRef')
    const unused = [
      ...entriesAt(component).filter(([key]) => !COMPONENT_KEYS.includes(key)),
      ...entriesAt(application, 'spec').filter(([key]) => key !== 'components'),
    ]
    findings.add({
      kind,
      at: component.at,
      label: textAt(component, 'name') ?? type,
      name: sourceAt(component, 'name'),
      account: textAt(given, 'providerRef', 'name'),
      arguments: given?.type === 'object' ? objectOf(properties, given.at) : given,
      dialect: kind.formats?.kubevela,
      problems: unused.map(([key, { at }]): PlacedProblem => {
        const message = `"${key}" is not imported: it concerns KubeVela alone.${didYouMean(key, COMPONENT_KEYS)}`
        return { severity: 'warning', path: '', message, at }
      }),
    })
  }
}
