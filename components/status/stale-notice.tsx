import type { ReactNode } from 'react'
import { paths } from '../paths'
import { ButtonLink } from '../ui/button'
import { Notice } from '../ui/notice'
import { Ago } from '../ui/time'

export function StaleNotice({ since, accountId }: { since: string; accountId: string }): ReactNode {
  return (
    <Notice tone="warn" title="This is stale" action={<ButtonLink href={paths.account(accountId)}>See why</ButtonLink>}>
      It was last read <Ago at={since} />, and may have changed since.
    </Notice>
  )
}
