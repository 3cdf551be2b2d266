import { and, eq, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import type { Transaction } from '@/db/client'
import { type RolloutItem, rollouts } from '@/db/schema'
import { type Start, startOperations } from '@/lib/services/plans/start'
import { changeTogether } from '@/lib/store/change-together'

interface Claim {
  item: RolloutItem
  change: Pick<RolloutItem, 'state'> & Partial<Pick<RolloutItem, 'planId' | 'pendingPods'>>
  work?(tx: Transaction): Promise<void>
  start?: Start
}

/** Answers those whose rollout still runs, and that nobody has begun. A pause waits for them, or comes first. */
async function claimItems(tx: Transaction, claims: Claim[]): Promise<Claim[]> {
  const rolloutIds = claims.map(({ item }) => item.rolloutId)
  const isRunning = and(isAmong(rollouts.id, rolloutIds), eq(rollouts.state, 'running'))
  const running = await tx.select({ id: rollouts.id }).from(rollouts).where(isRunning).for('share')
  const given = claims
    .map(({ item: { rolloutId, position }, change }, index) => ({ index, rolloutId, position, ...change }))
    .filter(({ rolloutId }) => running.some(({ id }) => id === rolloutId))
  const { rows } = await tx.execute<{ index: number }>(sql`
    update rollout_items i set state = given.state, reason = null, plan_id = coalesce(given."planId", i.plan_id),
      pending_pods = given."pendingPods"
    from jsonb_to_recordset(${JSON.stringify(given)}::jsonb)
      as given (index int, "rolloutId" uuid, position int, state text, "planId" uuid, "pendingPods" int)
    where i.rollout_id = given."rolloutId" and i.position = given.position and i.state = 'waiting'
    returning given.index`)
  return claims.filter((_claim, index) => rows.some((row) => row.index === index))
}

const claimTogether = changeTogether({
  subjectOf: ({ item }: Claim) => `${item.kind} ${item.resourceId ?? item.name}`,
  rowsOf: ({ start }) => 1 + (start?.plan.steps.length ?? 0),
  async write(tx, claims) {
    const won = await claimItems(tx, claims)
    for (const { work } of won) await work?.(tx)
    const starts = won.flatMap(({ start }) => start ?? [])
    if (starts.length > 0) await startOperations(tx, starts)
    return []
  },
})

/** Changes a waiting item, does its `work` and starts its operation, all or nothing. */
export async function claimItem(claim: Claim): Promise<void> {
  await claimTogether(claim.item.accountId, claim)
}
