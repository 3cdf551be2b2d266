'use client'

import { Menu } from '@base-ui/react/menu'
import clsx from 'clsx'
import { Ellipsis } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from './button'
import { POPUP_HOME } from './popup-home'

export interface MenuAction {
  label: string
  danger?: boolean
  /** Why it cannot be used now. */
  unavailable?: string
  onSelect: () => void
}

interface ActionMenuProps {
  label: string
  actions: MenuAction[]
  /** Without a border, for a table's row. */
  quiet?: boolean
}

export function ActionMenu({ label, actions, quiet }: ActionMenuProps): ReactNode {
  return (
    <Menu.Root>
      <Menu.Trigger render={<Button size="icon" variant={quiet ? 'ghost' : 'secondary'} aria-label={label} />}>
        <Ellipsis />
      </Menu.Trigger>
      <Menu.Portal container={POPUP_HOME}>
        <Menu.Positioner align="end" sideOffset={6} collisionPadding={12} className="z-40">
          <Menu.Popup className="floating w-64 p-1">
            {actions.map(({ label, danger, unavailable, onSelect }) => (
              <Menu.Item
                key={label}
                disabled={unavailable !== undefined}
                onClick={onSelect}
                className={clsx(
                  'rounded px-2.5 py-2 text-sm outline-none data-highlighted:bg-hover',
                  unavailable ? 'cursor-not-allowed text-faint' : ['cursor-pointer', danger && 'text-bad'],
                )}
              >
                {label}
                {unavailable && <span className="block text-xs">{unavailable}</span>}
              </Menu.Item>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  )
}
