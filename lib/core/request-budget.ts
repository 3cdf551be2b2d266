/** A steady rate of requests, for one account and all processes together. */
export interface RequestBudget {
  /** Calls whose budgets have one name draw on the same. Unset: the whole account's. */
  name?: string
  perSecond: number
  /** How many may be sent at once after a rest. */
  burst: number
}

/** The burst counts against a quota too. With this share, a long run takes 1.2 times what the quota allows. */
const BURST_SHARE = 1 / 6

/** A budget that sends no more than `requests` in any span of `seconds`. */
export function withinQuota(name: string, requests: number, seconds: number): RequestBudget {
  const burst = requests * BURST_SHARE
  return { name, perSecond: (requests - burst) / seconds, burst }
}
