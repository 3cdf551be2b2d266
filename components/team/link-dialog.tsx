import type { ReactNode } from 'react'
import type { LinkView } from '@/lib/services/people/views'
import { ShownOnce } from '../ui/shown-once'

export function LinkDialog({ link, onClose }: { link: LinkView; onClose: () => void }): ReactNode {
  const until = new Date(link.expiresAt).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' })
  return (
    <ShownOnce title={`Send this link to ${link.person.email}`} text={link.url} onClose={onClose}>
      Whoever opens it chooses their password. It works once, until {until}.
    </ShownOnce>
  )
}
