import { type ComponentProps, type ReactNode, useId } from 'react'
import { Select } from './select'

export function SelectField({
  label,
  help,
  ...props
}: ComponentProps<'select'> & { label: string; help?: string }): ReactNode {
  const id = useId()
  return (
    <div className="space-y-1.5">
      <label htmlFor={id} className="block font-medium text-sm">
        {label}
      </label>
      <Select id={id} aria-describedby={help && `${id}-note`} {...props} />
      {help && (
        <p id={`${id}-note`} className="text-faint text-sm">
          {help}
        </p>
      )}
    </div>
  )
}

export function CheckField({
  label,
  help,
  ...props
}: ComponentProps<'input'> & { label: string; help: string }): ReactNode {
  const id = useId()
  return (
    <div className="flex items-start gap-2.5">
      <input id={id} type="checkbox" aria-describedby={`${id}-note`} className="mt-0.5 size-4 shrink-0" {...props} />
      <div className="text-sm">
        <label htmlFor={id} className="block font-medium">
          {label}
        </label>
        <p id={`${id}-note`} className="text-faint">
          {help}
        </p>
      </div>
    </div>
  )
}
