import type { ReactNode } from 'react'
import { Button } from './button'
import { Copyable } from './copy'
import { Dialog, DialogButtons } from './dialog'

interface ShownOnceProps {
  title: string
  text: string
  onClose: () => void
  children: ReactNode
}

/** A link or token of which the server keeps only a hash. */
export function ShownOnce({ title, text, onClose, children }: ShownOnceProps): ReactNode {
  return (
    <Dialog title={title} onClose={onClose}>
      <p className="text-soft">{children} Click it to copy: it is not shown again.</p>
      <div className="rounded-md border bg-panel px-3 py-2">
        <Copyable text={text} />
      </div>
      <DialogButtons>
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </DialogButtons>
    </Dialog>
  )
}
