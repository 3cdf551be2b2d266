import { KeyRound } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Kind } from '@/lib/core/kind'
import { kinds } from '@/lib/providers/specs'
import type { AccountView } from '@/lib/services/accounts/views'
import { paths } from '../paths'
import { lacking } from '../roles'
import { SandboxBadge } from '../status/badges'
import { ButtonLink } from '../ui/button'
import { Empty } from '../ui/empty'

interface KindPickerProps {
  accounts: AccountView[]
  category?: Kind['category']
  /** Passed on to the form. */
  cluster?: string
}

/** What can be made in each account. A lone instance is offered along with pools. */
export function KindPicker({ accounts, category, cluster }: KindPickerProps): ReactNode {
  const wanted = kinds.filter((kind) => !category || (kind.category === 'cluster') === (category === 'cluster'))
  const offers = accounts
    .map((account) => ({ account, offered: wanted.filter(({ provider }) => provider === account.provider) }))
    .filter(({ offered }) => offered.length > 0)

  if (offers.length === 0) {
    return (
      <Empty
        icon={KeyRound}
        title="No account for this"
        action={<ButtonLink href={paths.accounts()}>Go to accounts</ButtonLink>}
      >
        Whatever Nodeyard creates lives in an account. Connect one first, or ask an admin for a role on one.
      </Empty>
    )
  }
  return (
    <div className="grid items-start gap-4 lg:grid-cols-2">
      {offers.map(({ account, offered }) => (
        <section key={account.id} aria-label={account.name} className="divide-y overflow-hidden rounded-md border">
          <h2 className="wrap-anywhere flex items-center gap-2 bg-panel px-4 py-2.5 font-medium">
            {account.name} {account.sandbox && <SandboxBadge />}
          </h2>
          {offered.map((kind) => (
            <div key={kind.id} className="flex items-center gap-4 px-4 py-3">
              <p className="min-w-0 flex-1">
                {kind.label}
                <span className="block text-faint text-sm">{kind.help}</span>
              </p>
              <ButtonLink
                href={paths.create({ account: account.name, kind: kind.id, cluster })}
                unavailable={lacking(account.role, 'editor')}
              >
                Create <span className="sr-only">{kind.label}</span>
              </ButtonLink>
            </div>
          ))}
        </section>
      ))}
    </div>
  )
}
