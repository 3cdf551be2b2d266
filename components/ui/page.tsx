import { ChevronRight } from 'lucide-react'
import { type ReactNode, useId } from 'react'
import { Link } from './link'

interface PageProps {
  title: string
  /** The pages above this one. */
  trail?: { label: string; href: string }[]
  badges?: ReactNode
  description?: ReactNode
  actions?: ReactNode
  children?: ReactNode
}

/** A page's heading, and its blocks at an even distance. */
export function Page({ title, trail, badges, description, actions, children }: PageProps): ReactNode {
  return (
    <div className="space-y-6">
      <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 space-y-1">
          {trail && (
            <nav aria-label="Breadcrumb" className="flex flex-wrap items-center gap-1 text-faint text-sm">
              {trail.map(({ label, href }) => (
                <Link key={href} href={href} className="flex min-h-6 items-center gap-1 hover:text-ink">
                  {label}
                  <ChevronRight className="size-3" />
                </Link>
              ))}
            </nav>
          )}
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <h1 className="wrap-anywhere mr-1 font-medium text-2xl tracking-tight">{title}</h1>
            {badges}
          </div>
          {description && <p className="max-w-3xl text-faint">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </header>
      {children}
    </div>
  )
}

interface SectionProps {
  title: string
  aside?: ReactNode
  children: ReactNode
}

export function Section({ title, aside, children }: SectionProps): ReactNode {
  const id = useId()
  return (
    <section aria-labelledby={id} className="min-w-0 space-y-2.5">
      <div className="flex min-h-6 flex-wrap items-center justify-between gap-x-4">
        <h2 id={id} className="font-medium">
          {title}
        </h2>
        {aside && <div className="text-faint text-sm">{aside}</div>}
      </div>
      {children}
    </section>
  )
}
