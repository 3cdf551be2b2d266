import { notifyManager, useQueryClient } from '@tanstack/react-query'
import { useCallback, useSyncExternalStore } from 'react'

/** Marks a query whose last answer stays on screen with no word of its own when the next one fails. */
export const VIEW = { isView: true }

/** Why a view on this page could not be fetched again, if one could not. */
export function useViewFailure(): string | undefined {
  const cache = useQueryClient().getQueryCache()
  return useSyncExternalStore(
    useCallback((notify) => cache.subscribe(notifyManager.batchCalls(notify)), [cache]),
    () =>
      cache.getAll().find((query) => query.meta?.isView && query.isActive() && query.state.error)?.state.error?.message,
    () => undefined,
  )
}
