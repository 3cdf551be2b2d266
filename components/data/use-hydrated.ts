import { useSyncExternalStore } from 'react'

const never = () => (): void => undefined

/** False in the server's HTML, where no handler is attached yet. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    never,
    () => true,
    () => false,
  )
}
