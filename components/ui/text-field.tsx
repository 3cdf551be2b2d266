import { type ComponentProps, type ReactNode, useId } from 'react'

/** For names, ids and keys, which a browser should neither correct nor remember. */
export const VERBATIM = { autoComplete: 'off', autoCapitalize: 'off', autoCorrect: 'off', spellCheck: false } as const

type TextFieldProps = ComponentProps<'input'> & { label: string; help?: string; error?: string }

export function TextField({ label, help, error, ...props }: TextFieldProps): ReactNode {
  const id = useId()
  return (
    <div className="space-y-1.5">
      <label htmlFor={id} className="wrap-anywhere block font-medium text-sm">
        {label}
      </label>
      <input
        id={id}
        aria-invalid={error ? true : undefined}
        aria-describedby={error || help ? `${id}-note` : undefined}
        className="control"
        {...VERBATIM}
        {...props}
      />
      {(error || help) && (
        <p id={`${id}-note`} aria-live="polite" className={error ? 'text-bad text-sm' : 'text-faint text-sm'}>
          {error ?? help}
        </p>
      )}
    </div>
  )
}
