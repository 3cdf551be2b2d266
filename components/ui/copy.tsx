'use client'

import clsx from 'clsx'
import { Check, Copy, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'

const ICONS = { idle: Copy, Copied: Check, 'Could not copy': X }
const FEEDBACK_MS = 1500

/** An id or address that copies itself in one click. */
export function Copyable({ text, truncate }: { text: string; truncate?: boolean }): ReactNode {
  const [state, setState] = useState<keyof typeof ICONS>('idle')
  const Icon = ICONS[state]

  async function copy(button: HTMLElement): Promise<void> {
    try {
      await navigator.clipboard.writeText(text)
      setState('Copied')
    } catch {
      // Browsers offer no clipboard over plain HTTP, so the text is left ready for Ctrl+C.
      window.getSelection()?.selectAllChildren(button)
      setState('Could not copy')
    }
    setTimeout(() => setState('idle'), FEEDBACK_MS)
  }

  return (
    <button
      type="button"
      aria-label={`Copy ${text}`}
      onClick={(event) => void copy(event.currentTarget)}
      className="group/copy relative inline-flex min-h-6 max-w-full select-text items-center gap-1.5 text-left font-mono text-sm hover:text-ink"
    >
      <span title={truncate ? text : undefined} className={truncate ? 'truncate' : 'wrap-anywhere'}>
        {text}
      </span>
      <Icon
        className={clsx(
          'size-3 shrink-0 text-faint',
          state === 'idle' && 'opacity-0 group-hover/copy:opacity-100 group-focus-visible/copy:opacity-100',
        )}
      />
      <span aria-live="polite" className="sr-only select-none">
        {state !== 'idle' && state}
      </span>
    </button>
  )
}
