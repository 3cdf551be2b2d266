import { ArrowUpRight } from 'lucide-react'
import type { ReactNode } from 'react'

export function ExternalLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <a href={href} target="_blank" rel="noreferrer" className="link inline-flex items-center gap-1">
      {children}
      <ArrowUpRight className="size-3.5 text-faint" />
    </a>
  )
}
