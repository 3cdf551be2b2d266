import { and, asc, eq, isNull, type Placeholder, sql } from 'drizzle-orm'
import type { Queryable } from '@/db/client'
import { prepared } from '@/db/prepared'
import { type Operation, operations } from '@/db/schema'
import { changeAccount } from '@/lib/store/changes'
import { enqueue } from '@/lib/store/jobs'

type InLine = Pick<Operation, 'id' | 'state' | 'planId'>

const headOfLine = (db: Queryable, lockKey: Placeholder) =>
  db
    .select({ id: operations.id, state: operations.state, planId: operations.planId })
    .from(operations)
    .where(and(eq(operations.lockKey, lockKey), isNull(operations.finishedAt), sql`state <> 'blocked'`))
    .orderBy(sql`state = 'running' desc`, asc(operations.position))
    .limit(1)

const selectFirst = prepared(['lockKey'], (db, { lockKey }) => headOfLine(db, lockKey))

const startIfFirst = prepared(['id', 'lockKey'], (db, { id, lockKey }) =>
  db
    .update(operations)
    .set({ state: 'running', startedAt: sql`coalesce(started_at, clock_timestamp())` })
    .where(and(eq(operations.id, id), sql`state = 'queued' and id = (select id from ${headOfLine(db, lockKey)} head)`)),
)

/** Whose turn it is on a lock key: the operation that holds it, or else the first in the queue. */
export async function firstInLine(db: Queryable, lockKey: string): Promise<InLine | undefined> {
  return (await selectFirst(db, { lockKey }))[0]
}

/** Starts a queued operation if it is its turn. If not, the one ahead wakes it on leaving. */
export async function takeTurn({ id, accountId, lockKey }: Operation): Promise<boolean> {
  return (await changeAccount(accountId, (tx) => startIfFirst(tx, { id, lockKey }))).rowCount === 1
}

/** For an operation that joins the line. One ahead has its job, and a second could take over a step about to be sent. */
export async function wakeIfFirst(db: Queryable, { id, lockKey }: Pick<Operation, 'id' | 'lockKey'>): Promise<void> {
  if ((await firstInLine(db, lockKey))?.id === id) await enqueue(db, 'advance', id)
}

/** Call it in the transaction in which an operation leaves the line. */
export async function wakeFirstInLine(db: Queryable, lockKey: string): Promise<void> {
  const first = await firstInLine(db, lockKey)
  if (first?.state === 'queued') await enqueue(db, 'advance', first.id)
}
