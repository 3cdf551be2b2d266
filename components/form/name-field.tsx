import { type ReactNode, useId } from 'react'
import { useController } from 'react-hook-form'
import { NAME_PATH } from '@/lib/core/problem'
import { VERBATIM } from '../ui/text-field'
import { FieldRow } from './field-row'
import { useFormState } from './form-state'
import { Messages } from './messages'
import { useProblems } from './use-problems'

export function NameField({ help }: { help: string }): ReactNode {
  const id = useId()
  const { field } = useController({ control: useFormState().control, name: 'name' })
  const { problems, invalid, watch } = useProblems(NAME_PATH, field.value === '')
  return (
    <FieldRow id={id} path={NAME_PATH} label="Name" required>
      <input
        {...VERBATIM}
        {...field}
        {...watch}
        id={id}
        aria-required
        aria-invalid={invalid}
        aria-describedby={`${id}-note`}
        className="control"
      />
      <div id={`${id}-note`} className="space-y-1">
        <Messages problems={problems} />
        {(!invalid || field.value === '') && <p className="text-faint text-sm">{help}</p>}
      </div>
    </FieldRow>
  )
}
