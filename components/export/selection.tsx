'use client'

import { createContext, type ReactNode, use, useState } from 'react'
import { Button } from '../ui/button'
import { ExportDialog } from './stored-export'

const Selected = createContext<{ ids: string[]; setIds(ids: string[]): void } | null>(null)

/** Lets the rows of the list inside be ticked, across its pages and filters, and exported together. */
export function ExportSelection({ children }: { children: ReactNode }): ReactNode {
  const [ids, setIds] = useState<string[]>([])
  const [exporting, setExporting] = useState(false)
  return (
    <Selected value={{ ids, setIds }}>
      <div>
        {children}
        {ids.length > 0 && (
          <div className="floating sticky bottom-4 mx-auto mt-4 flex w-fit items-center gap-2 py-2 pr-2 pl-4 text-sm">
            <span role="status" className="mr-2 tabular-nums">
              {ids.length} selected
            </span>
            <Button variant="ghost" onClick={() => setIds([])}>
              Clear
            </Button>
            <Button variant="primary" onClick={() => setExporting(true)}>
              Export
            </Button>
          </div>
        )}
      </div>
      {exporting && (
        <ExportDialog title="Export the selection" of={{ ids: ids.join() }} onClose={() => setExporting(false)} />
      )}
    </Selected>
  )
}

export function SelectBox({ id, name }: { id: string; name: string }): ReactNode {
  const selection = use(Selected)
  if (!selection) return null
  const { ids, setIds } = selection
  return (
    <input
      type="checkbox"
      aria-label={`Select ${name}`}
      className="size-4 shrink-0"
      checked={ids.includes(id)}
      onChange={({ target }) => setIds(target.checked ? [...ids, id] : ids.filter((other) => other !== id))}
    />
  )
}
