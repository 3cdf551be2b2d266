'use client'

import { Tabs as Base } from '@base-ui/react/tabs'
import type { ReactNode } from 'react'
import { setUrlState, useUrlState } from '../data/use-url-state'

export interface Tab {
  id: string
  label: string
  count?: number
  content: ReactNode
}

/** The open tab lives in the address. The filters there belong to one tab, so they go when it closes. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  const url = useUrlState()
  const open = tabs.find(({ id }) => id === url.tab) ?? tabs[0]

  function change(id: string): void {
    const cleared = Object.fromEntries(Object.keys(url).map((key) => [key, undefined]))
    setUrlState({ ...cleared, tab: id === tabs[0]?.id ? undefined : id })
  }

  return (
    <Base.Root value={open?.id} onValueChange={change}>
      <Base.List aria-label={label} className="flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]">
        {tabs.map(({ id, label, count }) => (
          <Base.Tab
            key={id}
            value={id}
            className="flex h-10 shrink-0 items-center gap-1.5 border-transparent border-b-2 text-faint -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink"
          >
            {label}
            {count !== undefined && <span className="rounded-sm bg-hover px-1 font-mono text-xs">{count}</span>}
          </Base.Tab>
        ))}
      </Base.List>
      {open && (
        <Base.Panel key={open.id} value={open.id} className="space-y-6 pt-4">
          {open.content}
        </Base.Panel>
      )}
    </Base.Root>
  )
}
