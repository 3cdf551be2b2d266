'use client'

import { ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { setUrlState } from '../data/use-url-state'
import { Button } from '../ui/button'

/** A cursor only leads forwards, so the way back is remembered. From a pasted address it leads to the first page. */
export function Pager({ cursor, next }: { cursor: string | undefined; next: string | null }): ReactNode {
  const [cameFrom, setCameFrom] = useState<Record<string, string | undefined>>({})
  if (!cursor && !next) return null

  function turn(to: string | undefined): void {
    setUrlState({ cursor: to }, 'push')
    window.scrollTo({ top: 0 })
  }

  function forwards(to: string): void {
    setCameFrom({ ...cameFrom, [to]: cursor })
    turn(to)
  }

  return (
    <nav aria-label="Pages" className="flex justify-end gap-2">
      <Button disabled={!cursor} onClick={() => turn(cursor && cameFrom[cursor])}>
        <ChevronLeft />
        {!cursor || cursor in cameFrom ? 'Previous' : 'First'}
      </Button>
      <Button disabled={!next} onClick={() => next && forwards(next)}>
        Next
        <ChevronRight />
      </Button>
    </nav>
  )
}
