import { ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from './link'

/** One of a few large things to choose from. */
export function CardLink({ href, title, children }: { href: string; title: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} className="flex items-start gap-3 rounded-md border p-4 hover:border-control hover:bg-panel">
      <span className="min-w-0 flex-1">
        <span className="block font-medium">{title}</span>
        <span className="mt-0.5 block text-faint text-sm">{children}</span>
      </span>
      <ChevronRight className="mt-1 size-3.5 shrink-0 text-faint" />
    </Link>
  )
}
