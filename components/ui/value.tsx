import clsx from 'clsx'
import type { ReactNode } from 'react'
import { isObject, type Json, type JsonObject } from '@/lib/core/json'
import { breakable } from './breakable'
import { inlineValue } from './inline-value'
import { RowsTable } from './rows-table'

/** Any value of a spec, an output or a fact, with a line for each entry. */
export function Value({ value, unit }: { value: Json | undefined; unit?: string }): ReactNode {
  if (value === null || value === undefined) return <span className="text-faint text-sm">unset</span>
  const lines = Array.isArray(value)
    ? value.map(inlineValue)
    : isObject(value)
      ? Object.entries(value).map(([key, item]) => `${key}: ${inlineValue(item)}`)
      : [String(value)]
  return (
    <span className="wrap-anywhere whitespace-pre-wrap font-mono text-sm">
      {lines.join('\n') || 'none'}
      {unit && <span className="font-sans text-faint"> {unit}</span>}
    </span>
  )
}

export function ValueRows({ children }: { children: ReactNode }): ReactNode {
  return <dl className="divide-y rounded-md border">{children}</dl>
}

interface ValueRowProps {
  label?: string
  /** The documented name. */
  name?: string
  /** The value goes under its name, at full width. */
  stacked?: boolean
  children: ReactNode
}

export function ValueRow({ label, name, stacked, children }: ValueRowProps): ReactNode {
  return (
    <div className={clsx('grid gap-x-6 gap-y-0.5 px-4 py-2', !stacked && 'sm:grid-cols-[2fr_3fr]')}>
      <dt className="wrap-anywhere flex flex-wrap content-start items-baseline gap-x-2 text-sm text-soft">
        {label}
        {name && <code className={label ? 'text-faint text-xs' : undefined}>{breakable(name)}</code>}
      </dt>
      <dd className="min-w-0 text-sm">{children}</dd>
    </div>
  )
}

const isRows = (value: Json | undefined): value is JsonObject[] =>
  Array.isArray(value) && value.length > 0 && value.every(isObject)

/** Values under their documented names, in the alphabet's order: the database keeps no other. */
export function NamedValues({ values }: { values: JsonObject }): ReactNode {
  return (
    <ValueRows>
      {Object.entries(values)
        .sort(([a], [b]) => a.localeCompare(b, 'en'))
        .map(([name, value]) => (
          <ValueRow key={name} name={name} stacked={isRows(value)}>
            {isRows(value) ? <RowsTable label={name} rows={value} /> : <Value value={value} />}
          </ValueRow>
        ))}
    </ValueRows>
  )
}
