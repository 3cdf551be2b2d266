import { LoaderCircle } from 'lucide-react'
import type { ReactNode } from 'react'

export function Loading({ children = 'Loading…' }: { children?: ReactNode }): ReactNode {
  return (
    <p role="status" className="flex items-center justify-center gap-2 py-12 text-faint text-sm">
      <LoaderCircle className="size-4 motion-safe:animate-spin" />
      {children}
    </p>
  )
}
