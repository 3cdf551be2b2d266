import type { ReactNode } from 'react'
import { Copyable } from '../ui/copy'
import { None } from '../ui/facts'

/** The first address, and a count of the others. */
export function Addresses({ addresses: [first, ...others] }: { addresses: string[] }): ReactNode {
  if (!first) {
    return (
      <span className="@max-2xl:hidden">
        <None />
      </span>
    )
  }
  return (
    <span className="flex items-center whitespace-nowrap">
      <Copyable text={first} />
      {others.length > 0 && (
        <span title={others.join('\n')} className="text-faint text-xs">
          +{others.length}
          <span className="sr-only">: {others.join(', ')}</span>
        </span>
      )}
    </span>
  )
}
