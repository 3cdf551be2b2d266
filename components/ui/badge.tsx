import clsx from 'clsx'
import type { ReactNode } from 'react'
import { TONE_TEXT, TONE_TINT, type Tone } from './tones'

interface BadgeProps {
  tone?: Tone
  title?: string
  children: ReactNode
}

export function Badge({ tone = 'neutral', title, children }: BadgeProps): ReactNode {
  return (
    <span
      title={title}
      className={clsx(
        'inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded-sm px-1.5 align-middle font-mono font-normal text-[0.6875rem] uppercase tracking-wide [&_svg]:size-3',
        TONE_TEXT[tone],
        TONE_TINT[tone],
      )}
    >
      {children}
    </span>
  )
}
