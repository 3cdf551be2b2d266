import { setTimeout as delay } from 'node:timers/promises'
import { sql } from 'drizzle-orm'
import { limitFunction } from 'p-limit'
import { database } from '@/db/client'
import type { RequestBudget } from '@/lib/core/request-budget'

/** A process books this much of the budget at a time, to spare the database a query for each request. */
const BOOKING_SECONDS = 0.25
/** What a process has booked and not yet sent comes on top of a later burst, so a small burst is booked one by one. */
const BOOKING_SHARE_OF_BURST = 0.1

/** Answers how many seconds of the budget are now spent ahead of time. */
async function book(key: string, seconds: number): Promise<number> {
  const cost = sql`make_interval(secs => ${seconds})`
  // Not worth a wait for the disk: a crash only forgives a little of what was spent.
  const { rows } = await database().execute<{ ahead: string }>(sql`
    insert into request_budgets as budget (key, spent_until) values (${key}, clock_timestamp() + ${cost})
    on conflict (key) do update set booked_at = clock_timestamp(), spent_until = clock_timestamp() + ${cost} +
      greatest(budget.spent_until - greatest(budget.booked_at, clock_timestamp()), interval '0')
    returning extract(epoch from spent_until - clock_timestamp()) as ahead, set_config('synchronous_commit', 'off', true)`)
  return Number(rows[0]?.ahead)
}

/**
 * Spaces out requests to a steady rate, after a short burst. Await the result before each one. Every process that
 * uses the same key draws on the same budget.
 */
function requestBudget(key: string, { perSecond, burst }: RequestBudget): () => Promise<void> {
  const booking = Math.max(1, Math.floor(Math.min(perSecond * BOOKING_SECONDS, burst * BOOKING_SHARE_OF_BURST)))
  let left = 0

  async function spend(): Promise<void> {
    if (left === 0) {
      const waitMs = ((await book(key, booking / perSecond)) - burst / perSecond) * 1000
      if (waitMs > 0) await delay(waitMs)
      left = booking
    }
    left -= 1
  }

  return limitFunction(spend, { concurrency: 1 })
}

/** Answers a function that waits until one of an account's budgets allows a request. */
export function accountBudgets(account: string): (budget: RequestBudget) => Promise<void> {
  const budgets = new Map<string, () => Promise<void>>()
  return (budget) => {
    const key = budget.name ? `${account} ${budget.name}` : account
    const spend = budgets.get(key) ?? requestBudget(key, budget)
    budgets.set(key, spend)
    return spend()
  }
}
