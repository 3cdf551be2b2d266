'use client'

import { type ReactNode, useEffect, useId, useRef } from 'react'
import { setUrlState, type UrlState } from '../data/use-url-state'
import { SearchInput } from '../ui/search-input'
import { Select } from '../ui/select'

export type Filter = {
  /** Its key in the address and in the route's query. */
  key: string
  label: string
} & (
  | { time: 'day' | 'moment' }
  | {
      /** The label of no filter: "All accounts". */
      all: string
      options: readonly string[]
    }
)

const TYPING_PAUSE_MS = 120

export function Filters({ search, filters, url }: { search?: string; filters: Filter[]; url: UrlState }): ReactNode {
  return (
    <>
      {search && <TextFilter label={search} value={url.q ?? ''} />}
      {filters.map((filter) => (
        <PickedFilter key={filter.key} filter={filter} value={url[filter.key] ?? ''} />
      ))}
    </>
  )
}

function PickedFilter({ filter, value }: { filter: Filter; value: string }): ReactNode {
  const onChange = ({ target }: { target: { value: string } }): void =>
    setUrlState({ [filter.key]: target.value, cursor: undefined })
  const id = useId()
  if ('time' in filter) {
    return (
      <label htmlFor={id} className="flex items-center gap-1.5 whitespace-nowrap text-faint text-sm">
        {filter.label}
        {filter.time === 'day' ? (
          <input id={id} type="date" className="control w-36" {...{ value, onChange }} />
        ) : (
          <MomentInput id={id} value={value} onPick={(moment) => onChange({ target: { value: moment } })} />
        )}
      </label>
    )
  }
  return (
    <Select aria-label={filter.label} {...{ value, onChange }} className="max-sm:min-w-32 max-sm:flex-1 sm:w-40">
      <option value="">{filter.all}</option>
      {[...new Set([...filter.options, value || []].flat())].map((option) => (
        <option key={option}>{option}</option>
      ))}
    </Select>
  )
}

/** Typed in the browser's time zone. The address holds it in UTC, so that a link means the same to everyone. */
function MomentInput({
  id,
  value,
  onPick,
}: {
  id: string
  value: string
  onPick: (moment: string) => void
}): ReactNode {
  const input = useRef<HTMLInputElement>(null)
  useEffect(() => {
    const at = new Date(value)
    if (input.current && input.current !== document.activeElement)
      input.current.valueAsNumber = at.getTime() - at.getTimezoneOffset() * 60_000
  }, [value])
  return (
    <input
      ref={input}
      id={id}
      type="datetime-local"
      step={1}
      max="9999-12-31T23:59:59"
      className="control w-auto"
      onChange={({ target }) => onPick(target.value && new Date(target.value).toISOString())}
    />
  )
}

/** Uncontrolled, since the address follows the typing a moment later and must not overwrite it. */
function TextFilter({ label, value }: { label: string; value: string }): ReactNode {
  const input = useRef<HTMLInputElement>(null)
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined)

  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value
  }, [value])
  useEffect(() => () => clearTimeout(timer.current), [])

  function type(q: string): void {
    clearTimeout(timer.current)
    timer.current = setTimeout(() => setUrlState({ q, cursor: undefined }), TYPING_PAUSE_MS)
  }

  return (
    <SearchInput
      ref={input}
      label={label}
      defaultValue={value}
      maxLength={300}
      onChange={({ target }) => type(target.value)}
      className="w-full sm:w-72"
    />
  )
}
