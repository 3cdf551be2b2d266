import type { ReactNode } from 'react'
import { Logo } from '../frame/logo'

interface AuthCardProps {
  title: string
  description?: ReactNode
  children?: ReactNode
}

/** The whole page, for someone who is not signed in. */
export function AuthCard({ title, description, children }: AuthCardProps): ReactNode {
  return (
    <main className="flex min-h-dvh flex-col items-center gap-7 bg-panel px-4 pt-[14vh] pb-8">
      <Logo />
      <div className="w-full max-w-sm space-y-5 rounded-md border bg-page p-6">
        <div className="space-y-1.5">
          <h1 className="font-medium text-xl tracking-tight">{title}</h1>
          {description && <p className="text-faint text-sm">{description}</p>}
        </div>
        {children}
      </div>
    </main>
  )
}
