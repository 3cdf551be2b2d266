import { and, asc, eq, isNull, ne, sql } from 'drizzle-orm'
import { database, type Queryable } from '@/db/client'
import { type Operation, operations } from '@/db/schema'
import { changeAccount } from '@/lib/store/changes'
import { enqueue } from '@/lib/store/jobs'

/** Whose turn it is on a lock key: the operation that holds it, or else the first in the queue. */
export async function firstInLine(db: Queryable, lockKey: string): Promise<Operation | undefined> {
  const [first] = await db
    .select()
    .from(operations)
    .where(and(eq(operations.lockKey, lockKey), isNull(operations.finishedAt), ne(operations.state, 'blocked')))
    .orderBy(sql`state = 'running' desc`, asc(operations.position))
    .limit(1)
  return first
}

/** Starts a queued operation if it is its turn. If not, the one ahead wakes it on leaving. */
export async function takeTurn({ id, accountId, lockKey }: Operation): Promise<boolean> {
  if ((await firstInLine(database(), lockKey))?.id !== id) return false
  return changeAccount(accountId, async (tx) => {
    const first = await firstInLine(tx, lockKey)
    if (first?.id !== id || first.state !== 'queued') return false
    await tx
      .update(operations)
      .set({ state: 'running', startedAt: sql`coalesce(started_at, now())` })
      .where(eq(operations.id, id))
    return true
  })
}

/** Call it in the transaction in which an operation joins or leaves the line. */
export async function wakeFirstInLine(db: Queryable, lockKey: string): Promise<void> {
  const first = await firstInLine(db, lockKey)
  if (first?.state === 'queued') await enqueue(db, 'advance', first.id)
}
