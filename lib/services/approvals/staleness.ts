import { and, eq, inArray, isNull, notExists } from 'drizzle-orm'
import { database } from '@/db/client'
import { readTogether } from '@/db/read-together'
import { type Account, approvals, operations, type Plan, resources } from '@/db/schema'
import { listWords } from '@/lib/core/words'
import { movedFields, staleReason } from '@/lib/engine/staleness'
import { staleDecision } from '@/lib/store/approval-rule'
import { changeAccount } from '@/lib/store/changes'
import { findResource } from '@/lib/store/inventory/resource'
import type { ServiceError } from '../errors'
import { EXPIRED, expired, stale } from '../plans/enlist'

const hasNamesake = readTogether(async (asked: Plan[]) => {
  const { accountId, kind, scope, name } = resources
  const present = await database()
    .select({ accountId, kind, scope, name })
    .from(resources)
    .where(
      and(
        inArray(
          name,
          asked.map((plan) => plan.name),
        ),
        isNull(resources.goneAt),
      ),
    )
  return (plan) =>
    present.some(
      (row) =>
        row.name === plan.name &&
        row.accountId === plan.accountId &&
        row.kind === plan.ref.kind &&
        row.scope === plan.ref.scope,
    )
})

/** Why a plan that has not been applied is stale, as far as the inventory tells. It asks no cloud, so a list can use it. */
export async function knownStaleReason(plan: Plan): Promise<string | undefined> {
  const { resourceId, name } = plan
  if (plan.expiresAt < new Date()) return EXPIRED
  if (plan.action === 'clean-up') return undefined
  if (resourceId === null)
    return (await hasNamesake(plan)) ? `${name} has been created since this plan was made.` : undefined
  const row = await findResource(database(), resourceId)
  if (!row?.applied || row.goneAt) return `${name} has been deleted, or is no longer managed.`
  const moved = movedFields(plan, row, { spec: row.observed })
  return moved.length > 0 ? `${name} has changed since this plan was made: ${listWords(moved, 'and', 4)}.` : undefined
}

/** Takes a plan that was found stale off the list of those that wait. Answers the error to throw. */
export async function retireStale(plan: Plan, reason: string): Promise<ServiceError> {
  await changeAccount(plan.accountId, (tx) => {
    const isApplied = tx.select().from(operations).where(eq(operations.planId, plan.id))
    const isWaiting = and(inArray(approvals.state, ['requested', 'approved']), notExists(isApplied))
    return tx
      .update(approvals)
      .set(staleDecision(reason))
      .where(and(eq(approvals.planId, plan.id), isWaiting))
  })
  return stale(reason)
}

/** By a live read, so that nobody is asked to look at a plan that cannot be applied. */
export async function refuseStale(account: Account, plan: Plan): Promise<void> {
  if (plan.expiresAt < new Date()) throw expired()
  const reason = await staleReason(account, plan)
  if (reason) throw await retireStale(plan, reason)
}
