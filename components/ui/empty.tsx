import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

interface EmptyProps {
  icon: LucideIcon
  title: string
  action?: ReactNode
  children?: ReactNode
}

/** Says what belongs here, and offers the action that would put it here. */
export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="flex flex-col items-center rounded-md border px-6 py-12 text-center">
      <span className="mb-3 grid size-9 place-items-center rounded-md bg-hover text-soft">
        <Icon className="size-4" />
      </span>
      <p className="font-medium">{title}</p>
      {children && <p className="mt-1 max-w-md text-faint text-sm">{children}</p>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  )
}
