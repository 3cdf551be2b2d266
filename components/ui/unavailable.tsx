import { Popover } from '@base-ui/react/popover'
import clsx from 'clsx'
import type { ReactNode } from 'react'

interface UnavailableProps {
  reason: string
  className: string
  children: ReactNode
}

/** A disabled button that gives its reason. A popover, since a tooltip never opens on a touch screen. */
export function Unavailable({ reason, className, children }: UnavailableProps): ReactNode {
  return (
    <Popover.Root>
      <Popover.Trigger
        openOnHover
        delay={150}
        aria-disabled
        aria-description={reason}
        className={clsx(className, 'cursor-not-allowed')}
      >
        {children}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner sideOffset={6} collisionPadding={12} className="z-50">
          <Popover.Popup aria-label="Why this is unavailable" className="floating max-w-64 px-3 py-2 text-sm text-soft">
            {reason}
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  )
}
