import type { ReactNode } from 'react'
import { paths } from '../paths'
import { SandboxBadge } from '../status/badges'
import { Link } from '../ui/link'

export function AccountLink({ of }: { of: { account: string; accountId: string; sandbox: boolean } }): ReactNode {
  return (
    <span className="inline-flex items-center gap-2">
      <Link href={paths.account(of.accountId)} className="whitespace-nowrap hover:underline">
        {of.account}
      </Link>
      {of.sandbox && <SandboxBadge />}
    </span>
  )
}
