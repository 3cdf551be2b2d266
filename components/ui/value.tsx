import type { ReactNode } from 'react'
import { isObject, type Json, type JsonObject } from '@/lib/core/json'

/** A value on one line: lists with commas, maps and blocks as `key=value`. */
export function inlineValue(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(inlineValue).join(value.some(isObject) ? '; ' : ', ')
  if (!isObject(value)) return String(value ?? '')
  return Object.entries(value)
    .map(([key, item]) => `${key}=${typeof item === 'object' && item ? `(${inlineValue(item)})` : item}`)
    .join(', ')
}

/** Any value of a spec, an output or a fact, with a line for each entry. */
export function Value({ value }: { value: Json | undefined }): ReactNode {
  if (value === null || value === undefined) return <span className="text-faint text-sm">unset</span>
  const lines = Array.isArray(value)
    ? value.map(inlineValue)
    : isObject(value)
      ? Object.entries(value).map(([key, item]) => `${key}: ${inlineValue(item)}`)
      : [String(value)]
  return <span className="wrap-anywhere whitespace-pre-wrap font-mono text-sm">{lines.join('\n') || 'none'}</span>
}

export function ValueRows({ children }: { children: ReactNode }): ReactNode {
  return <dl className="divide-y rounded-md border">{children}</dl>
}

export function ValueRow({ label, name, children }: { label?: string; name?: string; children: ReactNode }): ReactNode {
  return (
    <div className="grid gap-x-6 gap-y-0.5 px-4 py-2 sm:grid-cols-[2fr_3fr]">
      <dt className="wrap-anywhere flex flex-wrap content-start items-baseline gap-x-2 text-sm text-soft">
        {label}
        {name && <code className={label ? 'text-faint text-xs' : undefined}>{name}</code>}
      </dt>
      <dd className="min-w-0 text-sm">{children}</dd>
    </div>
  )
}

/** Values under their documented names. */
export function NamedValues({ values }: { values: JsonObject }): ReactNode {
  return (
    <ValueRows>
      {Object.entries(values).map(([name, value]) => (
        <ValueRow key={name} name={name}>
          <Value value={value} />
        </ValueRow>
      ))}
    </ValueRows>
  )
}
