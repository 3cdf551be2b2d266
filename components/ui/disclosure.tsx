'use client'

import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'

/** A folded section, whose content exists only while it is open. */
export function Disclosure({ title, children }: { title: ReactNode; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false)
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)} className="group/fold min-w-0">
      <summary className="flex min-h-7 w-fit list-none items-center gap-1.5 font-medium text-sm text-soft hover:text-ink">
        <ChevronRight className="size-3.5 shrink-0 text-faint group-open/fold:rotate-90" />
        {title}
      </summary>
      {open && <div className="space-y-4 pt-2">{children}</div>}
    </details>
  )
}
