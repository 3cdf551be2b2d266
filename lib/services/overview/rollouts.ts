import { and, eq, inArray, isNotNull } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database } from '@/db/client'
import { rolloutItems, rollouts } from '@/db/schema'
import type { AccountScope } from '../accounts/internal'
import type { ConcernView } from './views'

/** Those that stand still until a person acts. */
export async function rolloutConcerns(scope: AccountScope): Promise<ConcernView[]> {
  const { id, title, state, reason, stoppedAt } = rollouts
  const rows = await database()
    .selectDistinctOn([id], { id, title, state, reason, stoppedAt, accountId: rolloutItems.accountId })
    .from(rollouts)
    .innerJoin(rolloutItems, eq(rolloutItems.rolloutId, id))
    .where(
      and(
        inArray(state, ['halted', 'paused']),
        isNotNull(rolloutItems.wave),
        isAmong(rolloutItems.accountId, scope.ids),
      ),
    )
    .orderBy(id, rolloutItems.position)
  return rows.map((row) => ({
    severity: row.state === 'halted' ? 'critical' : 'notice',
    subject: { type: 'rollout', id: row.id },
    title: `The rollout "${row.title}" ${row.state === 'halted' ? 'has halted' : 'is paused'}`,
    detail: row.reason,
    account: scope.of(row).name,
    since: row.stoppedAt?.toISOString() ?? null,
  }))
}
