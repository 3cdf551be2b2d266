import { FlaskConical } from 'lucide-react'
import type { ReactNode } from 'react'
import { SANDBOX_HINT } from '../status/badges'

/** An account's name where room is short. A sandbox's is marked, and says so unless its name already does. */
export function AccountName({ name, sandbox }: { name: string; sandbox: boolean }): ReactNode {
  if (!sandbox) return <span className="truncate">{name}</span>
  return (
    <span title={SANDBOX_HINT} className="inline-flex min-w-0 items-center gap-1 text-sand">
      <FlaskConical className="size-3 shrink-0" />
      <span className="truncate">{name}</span>
      {!name.includes('sandbox') && <span>(sandbox)</span>}
    </span>
  )
}
