import { type ReactNode, useId, useState } from 'react'
import { isWithin, valueAt } from '@/lib/core/json'
import type { PoolModel, PoolSize } from '@/lib/core/pool'
import { fieldAt } from '@/lib/core/shape'
import type { SizeControl } from '@/lib/core/size-control'
import { count, listWords } from '@/lib/core/words'
import { blockOf, ON } from '../form/draft'
import { Fields } from '../form/field'
import { isShown, UnitField } from '../form/field-groups'
import { useDraft, useFormState } from '../form/form-state'
import { Messages } from '../form/messages'
import type { Unit } from '../form/units'
import { useOwnProblems } from '../form/use-problems'

function totalInWords({ wanted, min, max, autoscaled }: PoolSize): string | undefined {
  if (autoscaled) return max === null ? undefined : `${min ?? 0} to ${count(max, 'node')} in all`
  return wanted === null ? undefined : `${count(wanted, 'node')} in all`
}

/** A pool's count, its autoscaler and the bounds, as one control. */
export function SizeSection({ control, model }: { control: SizeControl; model: PoolModel }): ReactNode {
  const id = useId()
  const form = useFormState()
  const { before, reading, setValue } = form
  const path = control.autoscaling
  const shape = fieldAt(form.shape, path)
  const { draft, onChange } = useDraft(path)
  const isOn = (shape.type === 'block' ? blockOf(draft)[ON] : (draft ?? (!before && shape.default))) === true
  const problems = useOwnProblems(path, isOn && shape.type === 'block' ? [path] : [], true)

  function setAutoscaling(on: boolean): void {
    onChange(shape.type === 'block' ? { ...blockOf(draft), [ON]: on } : on)
    // A count that the form offers only without an autoscaler goes with the switch, and comes back with it.
    const size = fieldAt(form.shape, model.sizeField.path)
    if (size.when && !(before && size.filled)) setValue(size.path, on ? undefined : valueAt(before, size.path))
  }

  const [isUnfolded, setUnfolded] = useState(false)
  // A number that was given is another kind of bound. It stays once shown, lest it vanish as it is emptied.
  const [opening] = useState(reading.spec)
  const inner = isOn && shape.type === 'block' ? shape.fields : []
  const folded = inner.filter(
    (item) =>
      !isUnfolded &&
      !control.bounds?.includes(item.key) &&
      !(item.type === 'number' && valueAt(opening, item.path) !== undefined) &&
      !form.problems.some((problem) => isWithin(problem.path, item.path)),
  )
  const isMoot = ({ shape: item }: Unit): boolean =>
    Boolean(form.isFixed?.(item)) && valueAt(reading.spec, item.path) === undefined
  const counts = control.counts.flatMap((each) => form.units.find((unit) => unit.shape.path === each) ?? [])
  const offered = counts.filter((unit) => isShown(unit, form) && !isMoot(unit))
  // Another field may have taken the count's default away, but a fixed pool can always be given one.
  const shown = isOn || offered.length > 0 ? offered : counts.filter((unit) => unit.shape.path === model.sizeField.path)
  return (
    <fieldset
      data-path={path}
      aria-labelledby={`${id}-label`}
      className="min-w-0 space-y-4 rounded-md border bg-panel p-4"
    >
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-sm">
        <span id={`${id}-label`} className="font-medium">
          Size
        </span>
        <span aria-live="polite" className="text-faint tabular-nums">
          {totalInWords(model.read(reading.spec).size)}
        </span>
        <label className="ml-auto flex items-center gap-2.5 font-medium">
          {shape.label}
          <input
            type="checkbox"
            role="switch"
            checked={isOn}
            aria-checked={isOn}
            aria-describedby={`${id}-note`}
            onChange={({ target }) => setAutoscaling(target.checked)}
            className="switch"
          />
        </label>
      </div>
      <div className="grid grid-cols-[repeat(auto-fit,minmax(min(13rem,100%),1fr))] gap-4">
        {isOn && shape.type === 'block' && (
          <Fields
            {...{ path, draft, onChange }}
            shape={{ ...shape, fields: inner.filter((item) => !folded.includes(item)) }}
            name={path}
            required
          />
        )}
        {shown.map((unit) => (
          <UnitField key={unit.shape.path} unit={unit} />
        ))}
      </div>
      {folded.length > 0 && (
        <button type="button" className="link block text-left text-sm" onClick={() => setUnfolded(true)}>
          Show{' '}
          {listWords(
            folded.map(({ label }) => label),
            'and',
            3,
          )}
        </button>
      )}
      <div id={`${id}-note`} className="space-y-1">
        <Messages problems={problems} />
        <p className="text-faint text-sm">
          {shape.label}: {shape.help}
        </p>
      </div>
    </fieldset>
  )
}
