import { cache } from 'react'
import type { Caller } from '@/lib/services/caller'
import { callerFromSession } from '@/lib/services/sessions/caller'
import { currentSessionId } from './session'

export const currentCaller = cache(async (): Promise<Caller | null> => {
  const id = await currentSessionId()
  return id ? callerFromSession(id) : null
})
