import { Lock } from 'lucide-react'
import type { ReactNode } from 'react'
import { ButtonLink } from './button'
import { Empty } from './empty'
import { Page } from './page'

/** In place of a form that the server would refuse. */
export function RefusedPage({ title, reason, back }: { title: string; reason: string; back: string }): ReactNode {
  return (
    <Page title={title}>
      <Empty icon={Lock} title="You cannot do this" action={<ButtonLink href={back}>Go back</ButtonLink>}>
        {reason}
      </Empty>
    </Page>
  )
}
