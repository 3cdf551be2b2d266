import type { ReactNode } from 'react'
import { paths } from '../paths'
import { Link } from '../ui/link'
import { AccountName } from './account-name'

export function AccountLink({ of }: { of: { account: string; accountId: string; sandbox: boolean } }): ReactNode {
  return (
    <Link
      href={paths.account(of.accountId)}
      className="flex min-h-6 w-fit min-w-0 max-w-56 items-center hover:underline"
    >
      <AccountName name={of.account} sandbox={of.sandbox} />
    </Link>
  )
}
