'use client'

import clsx from 'clsx'
import { LoaderCircle } from 'lucide-react'
import dynamic from 'next/dynamic'
import type { ComponentProps, ReactNode } from 'react'
import { Link, type LinkProps } from './link'

const Unavailable = dynamic(() => import('./unavailable').then((module) => module.Unavailable))

const VARIANTS = {
  primary: 'border-transparent bg-accent text-on-accent hover:bg-accent-strong',
  secondary: 'border-edge bg-raised text-ink hover:bg-hover',
  danger: 'border-transparent bg-bad text-page hover:opacity-90',
  ghost: 'border-transparent text-soft hover:bg-hover hover:text-ink',
}

const SIZES = { normal: 'h-9 px-3 sm:h-8', small: 'h-7 px-2', icon: 'size-9 sm:size-8' }

const BASE =
  'inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded border font-medium text-sm [&_svg]:size-3.5 [&_svg]:shrink-0'

interface Look {
  variant?: keyof typeof VARIANTS
  size?: keyof typeof SIZES
  /** Why it cannot be used now. It then stays visible and focusable, and gives this reason. */
  unavailable?: string
}

export type ButtonProps = ComponentProps<'button'> & Look & { busy?: boolean }

export function Button({
  variant = 'secondary',
  size = 'normal',
  unavailable,
  busy,
  className,
  children,
  onClick,
  ...props
}: ButtonProps): ReactNode {
  if (unavailable) {
    return (
      <Unavailable reason={unavailable} className={clsx(BASE, SIZES[size], 'bg-panel text-faint', className)}>
        {children}
      </Unavailable>
    )
  }
  return (
    <button
      type="button"
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      className={clsx(BASE, SIZES[size], VARIANTS[variant], 'disabled:opacity-50', className)}
      {...props}
    >
      {busy && <LoaderCircle className="motion-safe:animate-spin [&+svg]:hidden" />}
      {children}
    </button>
  )
}

export function ButtonLink({
  variant = 'secondary',
  size = 'normal',
  unavailable,
  className,
  ...props
}: LinkProps & Look): ReactNode {
  if (unavailable) return <Button {...{ size, unavailable, className }}>{props.children}</Button>
  return <Link className={clsx(BASE, SIZES[size], VARIANTS[variant], className)} {...props} />
}

/** A plain link, so that the browser streams a file of any size to disk. */
export function DownloadLink(props: ComponentProps<'a'>): ReactNode {
  return <a download className={clsx(BASE, SIZES.normal, VARIANTS.secondary)} {...props} />
}
