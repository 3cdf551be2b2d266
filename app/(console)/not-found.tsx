import { SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { paths } from '@/components/paths'
import { ButtonLink } from '@/components/ui/button'
import { Empty } from '@/components/ui/empty'
import { Page } from '@/components/ui/page'

export default function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty
        icon={SearchX}
        title="There is nothing at this address"
        action={<ButtonLink href={paths.overview()}>Go to the overview</ButtonLink>}
      >
        It may have been removed, or belong to an account on which you have no role.
      </Empty>
    </Page>
  )
}
