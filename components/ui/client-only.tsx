'use client'

import type { ReactNode } from 'react'
import { useHydrated } from '../data/use-hydrated'
import { Loading } from './loading'

/** For a form whose first values only the browser knows, and which would lose what is typed before it is live. */
export function ClientOnly({ children }: { children: ReactNode }): ReactNode {
  return useHydrated() ? children : <Loading />
}
