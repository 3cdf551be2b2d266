import type { ReactNode } from 'react'

export function Logo(): ReactNode {
  return (
    <span className="flex items-center gap-2.5 font-semibold text-[0.9375rem] tracking-tight">
      <svg aria-hidden="true" viewBox="0 0 18 18" className="size-4.5 text-accent">
        <path fill="currentColor" d="M0 0h8v8H0zM0 10h8v8H0zM10 10h8v8h-8z" />
        <path fill="none" stroke="currentColor" strokeWidth="1.5" d="M10.75.75h6.5v6.5h-6.5z" />
      </svg>
      Nodeyard
    </span>
  )
}
