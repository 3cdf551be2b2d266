import clsx from 'clsx'
import { Search } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { VERBATIM } from './text-field'

export function SearchInput({ label, className, ...props }: ComponentProps<'input'> & { label: string }): ReactNode {
  return (
    <span className={clsx('relative block', className)}>
      <Search className="pointer-events-none absolute top-1/2 left-2.5 size-3.5 -translate-y-1/2 text-faint" />
      <input type="search" aria-label={label} placeholder={label} className="control pl-8" {...VERBATIM} {...props} />
    </span>
  )
}
