'use client'

import { type ReactNode, useEffect, useRef } from 'react'
import { setUrlState, type UrlState } from '../data/use-url-state'
import { SearchInput } from '../ui/search-input'
import { Select } from '../ui/select'

export type Filter = {
  /** Its key in the address and in the route's query. */
  key: string
  label: string
} & (
  | { day: true }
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
  if ('day' in filter) {
    return (
      <label className="flex items-center gap-1.5 text-faint text-sm">
        {filter.label}
        <input type="date" className="control w-36" {...{ value, onChange }} />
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
