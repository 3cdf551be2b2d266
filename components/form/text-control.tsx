import clsx from 'clsx'
import type { AriaAttributes, ReactNode } from 'react'
import { isObject, valueAt } from '@/lib/core/json'
import { type Vocabulary, wordsWithValue } from '@/lib/core/plain-words'
import { MASK } from '@/lib/core/secrets'
import { fieldAt, type Shape } from '@/lib/core/shape'
import { queries } from '../data/queries'
import { Button } from '../ui/button'
import { inlineValue } from '../ui/inline-value'
import { Select } from '../ui/select'
import { VERBATIM } from '../ui/text-field'
import { ChoiceInput, ChoicesFailure } from './choice-input'
import { textOf } from './draft'
import { FileButton } from './file-button'
import { type EditorProps, useFormState } from './form-state'
import { isMachineType, MachinePicker } from './machine-picker'
import { type ChoicesUrl, givenFor, useChoices } from './use-choices'

type TextControlProps = EditorProps & AriaAttributes & { id?: string }

/** A default is only a promise when creating. */
export function placeholderOf(shape: Shape, editing: boolean, vocabulary?: Vocabulary): string | undefined {
  if (editing || shape.default === undefined) return shape.placeholder
  const isChoice = shape.type === 'string' && shape.values
  return `Default: ${isChoice ? wordsWithValue(String(shape.default), vocabulary) : inlineValue(shape.default)}`
}

/** The control for text or a number: plain, long, secret, from a fixed set or from the account. */
export function TextControl({ shape, path, draft, onChange, ...aria }: TextControlProps): ReactNode {
  const { before, accountId, reading, pickFiles, masksLongSecrets, vocabulary, shape: root } = useFormState()
  const source = shape.choices
  const urlFor = (priced?: string[]): ChoicesUrl | undefined =>
    source && accountId ? queries.choices(accountId, source.catalog, givenFor(source, reading.spec), priced) : undefined
  const choices = useChoices(urlFor())
  const text = textOf(draft)
  const shared = { ...aria, name: path }
  const placeholder = placeholderOf(shape, before !== undefined || shape.when?.(reading.spec) === false, vocabulary)
  const fixed = shape.type === 'string' ? shape.values : undefined

  if (source && accountId) {
    const items = choices.items.length > 0 ? choices.items : (fixed ?? []).map((value) => ({ value }))
    const [first] = source.given ?? []
    const awaited = first && valueAt(reading.spec, first) === undefined ? fieldAt(root, first).label : undefined
    return (
      <>
        <ChoiceInput {...shared} {...{ placeholder, awaited, onChange }} value={text} choices={{ ...choices, items }} />
        <ChoicesFailure choices={choices} />
        <MachinePicker
          label={aria['aria-label'] ?? shape.label}
          types={items.filter(isMachineType)}
          pricesUrl={urlFor}
          onPick={onChange}
        />
      </>
    )
  }
  if (fixed) {
    return (
      <Select {...shared} value={text} onChange={({ target }) => onChange(target.value)}>
        <option value="">{placeholder ?? (shape.required ? 'Choose' : 'Unset')}</option>
        {[...new Set([...fixed, text])].filter(Boolean).map((value) => (
          <option key={value} value={value}>
            {wordsWithValue(value, vocabulary)}
          </option>
        ))}
      </Select>
    )
  }

  // A stored secret is never sent here. An empty box keeps it, and only the button removes it.
  const stored = shape.secret && valueAt(before, path) === MASK
  const hidden = isObject(draft) ? 'Not text, and kept as it is' : stored && text === MASK && 'Stored'
  const typing = {
    ...shared,
    ...VERBATIM,
    value: hidden ? '' : text,
    placeholder: hidden ? `${hidden}. Type to replace it.` : stored ? 'Will be removed' : placeholder,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value || (stored ? MASK : '')),
  }
  const long = shape.multiline || shape.encoding !== undefined || text.includes('\n')
  return (
    <>
      {long ? (
        <textarea
          {...typing}
          className={clsx(
            'control field-sizing-content block max-h-64 min-h-20 py-1.5 font-mono sm:text-sm',
            shape.secret && masksLongSecrets && typing.value && 'not-focus:[-webkit-text-security:disc]',
          )}
        />
      ) : (
        <span className="flex items-center gap-2">
          <input
            {...typing}
            {...(shape.secret && { type: 'password', autoComplete: 'new-password' })}
            inputMode={shape.type === 'number' ? (shape.integer ? 'numeric' : 'decimal') : undefined}
            className={clsx('control', shape.type === 'number' && (placeholder?.length ?? 0) < 20 && 'max-w-48')}
          />
          {shape.unit && <span className="shrink-0 text-faint text-sm">{shape.unit}</span>}
        </span>
      )}
      <span className="flex flex-wrap gap-2 empty:hidden">
        {shape.multiline && pickFiles && <FileButton label={shape.label} onRead={onChange} />}
        {!shape.required && (stored || hidden) && (
          <Button size="small" onClick={() => onChange(draft === '' ? MASK : '')}>
            {draft === '' ? 'Keep it' : 'Remove it'}
          </Button>
        )}
      </span>
    </>
  )
}
