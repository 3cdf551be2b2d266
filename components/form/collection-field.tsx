import { Plus, X } from 'lucide-react'
import { type ReactNode, useId, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { joinPath } from '@/lib/core/json'
import type { Shape } from '@/lib/core/shape'
import { Button } from '../ui/button'
import { VERBATIM } from '../ui/text-field'
import { type Draft, isSet, pairsOf, rowsOf, toDraft } from './draft'
import { FieldRow } from './field-row'
import { type EditorProps, useFormState } from './form-state'
import { Messages } from './messages'
import { type FieldProps, ScalarEntry } from './scalar-field'
import { placeholderOf } from './text-control'
import { useOwnProblems } from './use-problems'

type Collection = Extract<Shape, { type: 'list' | 'map' }>

type CollectionFieldProps = FieldProps<Collection> & {
  /** Draws an entry that is a block, list or map. */
  renderEntry: (props: EditorProps) => ReactNode
}

/** The path of each row's problems. A blank row is left out of the value, so it has none and takes no position. */
function rowPaths(shape: Collection, path: string, draft: Draft | undefined): (string | undefined)[] {
  if (shape.type === 'map') return pairsOf(draft).map(([key]) => (key.trim() ? joinPath(path, key.trim()) : undefined))
  let position = 0
  return rowsOf(draft).map((row) => (isSet(shape.item, row) ? joinPath(path, position++) : undefined))
}

/** The editor of a list or a map: a row for each entry. */
export function CollectionField(props: CollectionFieldProps): ReactNode {
  const { shape, path, name, required, draft, onChange } = props
  const id = useId()
  const group = useRef<HTMLFieldSetElement>(null)
  // Rows are keyed by position, so a removal starts them afresh, lest a row inherit its neighbour's state.
  const [removals, setRemovals] = useState(0)
  const editing = useFormState().before !== undefined
  const rows = rowsOf(draft)
  const paths = rowPaths(shape, path, draft)
  const problems = useOwnProblems(
    path,
    paths.filter((each) => each !== undefined),
    !isSet(shape, draft),
  )
  const hasDefault = !editing && shape.default !== undefined
  const usesDefault = hasDefault && !Array.isArray(draft)

  function add(): void {
    const entry = toDraft(shape.item, undefined)
    const next = usesDefault ? toDraft(shape, shape.default) : [...rows, shape.type === 'map' ? ['', entry] : entry]
    flushSync(() => onChange(next))
    group.current?.querySelector<HTMLElement>(':scope > div:last-of-type :is(input, select, textarea)')?.focus()
  }

  function remove(index: number): void {
    onChange(rows.toSpliced(index, 1))
    setRemovals(removals + 1)
    group.current?.querySelector<HTMLElement>(':scope > p > button')?.focus()
  }

  return (
    <FieldRow {...{ id, path, name, shape }} label={shape.label} required={required && !hasDefault}>
      <fieldset
        ref={group}
        aria-labelledby={`${id}-label`}
        aria-describedby={`${id}-note`}
        className="min-w-0 space-y-2"
      >
        {rows.map((row, index) => {
          const label = `${shape.label} ${index + 1}`
          const key = `${removals}.${index}`
          return (
            <div key={key} className="flex items-start gap-1.5">
              <Row
                {...props}
                {...{ label }}
                draft={row}
                at={paths[index]}
                onChange={(next) => onChange(rows.with(index, next))}
              />
              <Button
                variant="ghost"
                size="icon"
                aria-label={`Remove ${label}`}
                className="sm:mt-0.5"
                onClick={() => remove(index)}
              >
                <X />
              </Button>
            </div>
          )
        })}
        <p className="flex flex-wrap items-center gap-x-3 gap-y-1 text-faint text-sm">
          <Button size="small" aria-label={`${usesDefault ? 'Change' : 'Add to'} ${shape.label}`} onClick={add}>
            {!usesDefault && <Plus />}
            {usesDefault ? 'Change' : 'Add'}
          </Button>
          {rows.length === 0 && (
            <span className="wrap-anywhere">{hasDefault && !usesDefault ? 'None' : placeholderOf(shape, editing)}</span>
          )}
          {hasDefault && !usesDefault && (
            <Button variant="ghost" size="small" onClick={() => onChange(null)}>
              Use the default
            </Button>
          )}
        </p>
      </fieldset>
      <div id={`${id}-note`} className="space-y-1">
        <Messages problems={problems} />
        <p className="text-faint text-sm">{shape.help}</p>
      </div>
    </FieldRow>
  )
}

function Row(props: CollectionFieldProps & { label: string; at: string | undefined }): ReactNode {
  const { shape, label, at, draft, onChange, renderEntry } = props
  const [key, value] = shape.type === 'map' ? (draft as [string, Draft]) : [undefined, draft]
  const entry = {
    shape: shape.item,
    draft: value,
    onChange: (next: Draft) => onChange(key === undefined ? next : [key, next]),
  }
  return (
    <>
      {key !== undefined && (
        <input
          {...VERBATIM}
          aria-label={`${label} key`}
          placeholder="Key"
          value={key}
          onChange={({ target }) => onChange([target.value, value ?? null])}
          className="control flex-1"
        />
      )}
      {'item' in shape.item || shape.item.type === 'block' ? (
        <fieldset aria-label={label} className="min-w-0 flex-2 space-y-4 rounded-md border bg-panel p-3">
          {renderEntry({ ...entry, path: at ?? shape.item.path })}
        </fieldset>
      ) : (
        <ScalarEntry {...entry} path={at} label={key === undefined ? label : `${label} value`} />
      )}
    </>
  )
}
