import { useSearchParams } from 'next/navigation'
import { type Query, withQuery } from '../paths'

export type UrlState = Record<string, string | undefined>

/** Changes the address without asking the server for the page again. An `undefined` value removes its key. */
export function setUrlState(changes: Query, history: 'replace' | 'push' = 'replace'): void {
  const present = Object.fromEntries(new URLSearchParams(window.location.search))
  window.history[`${history}State`](null, '', withQuery(window.location.pathname, { ...present, ...changes }))
}

export function useUrlState(): UrlState {
  return Object.fromEntries(useSearchParams())
}
