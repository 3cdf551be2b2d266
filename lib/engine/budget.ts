import { setTimeout as delay } from 'node:timers/promises'

const BURST_SECONDS = 5

/** Spaces out requests to a steady rate, after a short burst. Await the result before each one. */
export function requestBudget(perSecond: number): () => Promise<void> {
  let spentUntil = 0
  return async () => {
    const now = performance.now()
    spentUntil = Math.max(spentUntil, now) + 1000 / perSecond
    const waitMs = spentUntil - now - BURST_SECONDS * 1000
    if (waitMs > 0) await delay(waitMs)
  }
}
