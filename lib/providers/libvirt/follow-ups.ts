const SOONEST_MS = 1000
/** After this, the listing of an account at rest comes as often. */
const LONGEST_MS = 5 * 60_000

export interface FollowUps {
  /** Wraps the cue that events give. */
  follow(cue: () => void): () => void
  lookAgain(): void
}

/** A lease raises no event. So after one, a listing that finds a VM without an address asks for another, ever less often. */
export function followUps(closed: AbortSignal): FollowUps {
  let latest: { at: number; cue: () => void } | undefined
  let timer: NodeJS.Timeout | undefined
  closed.addEventListener('abort', () => clearTimeout(timer))
  return {
    follow: (cue) => () => {
      latest = { at: Date.now(), cue }
      cue()
    },
    lookAgain() {
      clearTimeout(timer)
      const ageMs = Date.now() - (latest?.at ?? 0)
      if (latest && !closed.aborted && ageMs < LONGEST_MS)
        timer = setTimeout(latest.cue, Math.max(SOONEST_MS, ageMs / 10)).unref()
    },
  }
}
