import type { ReactNode } from 'react'
import { isWithin, valueAt } from '@/lib/core/json'
import type { Shape } from '@/lib/core/shape'
import { EffectBadge } from '../status/badges'
import { inlineValue } from '../ui/value'
import { useFormState } from './form-state'

interface FieldRowProps {
  /** The control's id. Its label's is the same with `-label`. */
  id: string
  path: string
  label: string
  /** The documented name. */
  name?: string
  required?: boolean
  /** For what changing it does. */
  shape?: Shape
  children: ReactNode
}

/** A label beside its control, or above it where there is little room. */
export function FieldRow({ id, path, label, name, required, shape, children }: FieldRowProps): ReactNode {
  return (
    <div data-path={path} className="@container">
      <div className="grid @xl:grid-cols-[13rem_minmax(0,1fr)] gap-x-5 gap-y-1.5">
        <div className="flex @xl:flex-col flex-wrap @xl:items-start items-baseline gap-x-2 gap-y-0.5">
          <span className="font-medium text-sm">
            <label id={`${id}-label`} htmlFor={id}>
              {label}
            </label>
            {required && (
              <span aria-hidden title="Required" className="ml-1 text-faint">
                *
              </span>
            )}
          </span>
          {name && <DocumentedName name={name} />}
        </div>
        <div className="min-w-0 space-y-1.5">
          {children}
          {shape && <ChangeNote shape={shape} />}
        </div>
      </div>
    </div>
  )
}

function DocumentedName({ name }: { name: string }): ReactNode {
  const dot = name.lastIndexOf('.') + 1
  return (
    <code className="wrap-anywhere text-[0.6875rem] text-faint leading-4">
      {name.slice(0, dot)}
      <wbr />
      {name.slice(dot)}
    </code>
  )
}

function ChangeNote({ shape }: { shape: Shape }): ReactNode {
  const { before, effectOf, reading, setValue, locked } = useFormState()
  if (!before || !effectOf || shape.path.includes('*') || shape.type === 'block') return null
  const change = reading.changes?.find(({ path }) => isWithin(path, shape.path))
  const effect = locked?.includes(shape.path) ? 'refused' : (change?.effect ?? effectOf(shape))
  return (
    <p className="flex min-h-6 items-center gap-2 text-faint text-sm">
      <EffectBadge effect={effect} quiet={!change} />
      {change && (
        <>
          <span className="truncate">was {inlineValue(change.before) || 'unset'}</span>
          <button
            type="button"
            aria-label={`Undo the change to ${shape.label}`}
            className="link min-h-6"
            onClick={() => setValue(shape.path, valueAt(before, shape.path))}
          >
            Undo
          </button>
        </>
      )}
    </p>
  )
}
