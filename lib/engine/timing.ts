export interface Timing {
  firstPollMs: number
  maxPollMs: number
  firstBackoffMs: number
  maxBackoffMs: number
  /** How long "not found" is distrusted after a write whose outcome is unknown, where a resend would be harmless. */
  resendGraceMs: number
  /** The same where it would not be, and a person is asked instead. */
  askGraceMs: number
  /** How long a cloud may go on showing the old state once it has reported the work as done. */
  resultGraceMs: number
  stepDeadlineMs: number
}

export const DEFAULT_TIMING: Timing = {
  firstPollMs: 250,
  maxPollMs: 10_000,
  firstBackoffMs: 500,
  maxBackoffMs: 30_000,
  resendGraceMs: 5000,
  askGraceMs: 60_000,
  resultGraceMs: 3 * 60_000,
  stepDeadlineMs: 6 * 3_600_000,
}

/**
 * At most a tenth of the step's age, so that its end is noticed with little delay. It ends on a beat of the clock, so
 * that steps of a like age poll together and share their reads.
 */
export function pollDelay({ firstPollMs, maxPollMs }: Timing, ageMs: number, now = Date.now()): number {
  const wantedMs = Math.min(maxPollMs, Math.max(firstPollMs, ageMs / 10))
  const beatMs = firstPollMs * 2 ** Math.floor(Math.log2(wantedMs / firstPollMs))
  return Math.floor((now + wantedMs) / beatMs) * beatMs - now
}

export function backoffDelay(timing: Timing, retryCount: number, askedMs = 0): number {
  const doubled = Math.min(timing.maxBackoffMs, timing.firstBackoffMs * 2 ** retryCount)
  return Math.max(Math.min(askedMs, 10 * timing.maxBackoffMs), doubled * (0.75 + Math.random() / 4))
}
