import { OctagonAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from './button'
import { Empty } from './empty'
import { Page } from './page'

export interface FailureProps {
  error: Error & { digest?: string }
  retry: () => void
}

/** In place of a page that could not be drawn. */
export function Failure({ error: { digest }, retry }: FailureProps): ReactNode {
  return (
    <Page title="Something went wrong">
      <Empty
        icon={OctagonAlert}
        title="This page could not be shown"
        action={<Button onClick={retry}>Try again</Button>}
      >
        {digest ? `The server's log has more under ${digest}.` : "The browser's console has more."}
      </Empty>
    </Page>
  )
}
