import type { ReactNode } from 'react'
import { type Spec, valueAt } from '@/lib/core/json'
import type { Kind } from '@/lib/core/kind'
import { leavesOf, shapeOf } from '@/lib/core/shape'
import { Section } from '../ui/page'
import { Value, ValueRow, ValueRows } from '../ui/value'

/** The fields that have a value, in the form's groups. */
export function SpecView({ kind, spec }: { kind: Kind; spec: Spec }): ReactNode {
  const set = leavesOf(shapeOf(kind.schema)).filter(({ path }) => valueAt(spec, path) !== undefined)
  return [...new Set([...kind.groups, ...set.map(({ group }) => group)])].map((group) => {
    const fields = set.filter((field) => field.group === group)
    if (fields.length === 0) return null
    return (
      <Section key={group ?? ''} title={group ?? 'More settings'}>
        <ValueRows>
          {fields.map(({ path, label, unit }) => (
            <ValueRow key={path} label={label} name={path}>
              <Value value={valueAt(spec, path)} unit={unit} />
            </ValueRow>
          ))}
        </ValueRows>
      </Section>
    )
  })
}
