import type { ReactNode } from 'react'
import { Button } from '../ui/button'
import { Notice } from '../ui/notice'

export function RestoredNotice({ onDiscard }: { onDiscard: () => void }): ReactNode {
  return (
    <Notice
      action={
        <Button size="small" onClick={onDiscard}>
          Start again
        </Button>
      }
    >
      This is what you typed earlier, apart from any secrets.
    </Notice>
  )
}
