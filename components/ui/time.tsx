'use client'

import { type ReactNode, useSyncExternalStore } from 'react'
import { formatAgo, formatDuration } from './durations'

function everySecond(notify: () => void): () => void {
  const timer = setInterval(notify, 1000)
  return () => clearInterval(timer)
}

function useTicking(read: () => string): string {
  return useSyncExternalStore(everySecond, read, () => '')
}

export function Ago({ at }: { at: string }): ReactNode {
  const text = useTicking(() => formatAgo(Date.now() - Date.parse(at)))
  return (
    <time dateTime={at} title={`${at.slice(0, 19).replace('T', ' ')} UTC`} className="whitespace-nowrap tabular-nums">
      {text}
    </time>
  )
}

/** Keeps counting until there is an end. */
export function Elapsed({ from, to }: { from: string; to: string | null }): ReactNode {
  const text = useTicking(() => formatDuration((to ? Date.parse(to) : Date.now()) - Date.parse(from)))
  return <span className="whitespace-nowrap tabular-nums">{text}</span>
}

/** In the browser's own time zone, which the server cannot know. */
export function Moment({ at }: { at: string }): ReactNode {
  const text = useTicking(() => new Date(at).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'medium' }))
  return (
    <time dateTime={at} title={at} className="whitespace-nowrap tabular-nums">
      {text}
    </time>
  )
}
