import { and, eq, exists, gt, isNotNull, or, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database } from '@/db/client'
import { operations, rolloutItems, rollouts } from '@/db/schema'
import { itemStateOf } from '@/lib/core/rollout/rollout'
import { type Caller, visibleTo } from '../caller'
import { parseInput } from '../input'
import { paging } from '../paging'
import type { Page } from '../view-parts'
import { summariseRollout } from './view'
import { type RolloutQuery, type RolloutSummary, rolloutQuery } from './views'

const AWAITS_APPROVAL = sql`exists (select from plans p join approvals a on a.plan_id = p.id where p.rollout_id = "rollouts"."id")`

/** Newest first. Of those that were only planned, a person sees their own, and those that wait for approval. */
export async function listRollouts(caller: Caller, input: RolloutQuery = {}): Promise<Page<RolloutSummary>> {
  const query = parseInput(rolloutQuery, input)
  const { sortKey, after, orderBy, limit, page } = paging(
    [
      [sql`(extract(epoch from ${rollouts.createdAt}) * 1000)::bigint`, 'bigint'],
      [rollouts.id, 'uuid'],
    ],
    { ...query, direction: 'desc' },
  )
  const isVisible = visibleTo(caller, rolloutItems.accountId)
  const withWork = and(eq(rolloutItems.rolloutId, rollouts.id), isNotNull(rolloutItems.wave), isVisible)
  const isAwaited = and(gt(rollouts.expiresAt, sql`now()`), or(eq(rollouts.authorId, caller.id), AWAITS_APPROVAL))
  const where = and(
    exists(database().select({ one: sql`1` }).from(rolloutItems).where(withWork)),
    or(isNotNull(rollouts.appliedAt), isAwaited),
    query.state && eq(rollouts.state, query.state),
  )
  const [rows, total] = await Promise.all([
    database()
      .select({ rollout: rollouts, sortKey })
      .from(rollouts)
      .where(and(where, after))
      .orderBy(...orderBy)
      .limit(limit),
    database().$count(rollouts, where),
  ])
  const { rolloutId, state, isUnhealthy } = rolloutItems
  const items = await database()
    .select({ rolloutId, state, isUnhealthy, operation: operations.state })
    .from(rolloutItems)
    .leftJoin(operations, eq(operations.planId, rolloutItems.planId))
    .where(
      and(
        isAmong(
          rolloutId,
          rows.map(({ rollout }) => rollout.id),
        ),
        isVisible,
      ),
    )
  return page(rows, total, ({ rollout }) => {
    const own = items.filter((item) => item.rolloutId === rollout.id)
    return summariseRollout(
      rollout,
      own.map((item) => itemStateOf(item.state, item.operation, item.isUnhealthy)),
    )
  })
}
