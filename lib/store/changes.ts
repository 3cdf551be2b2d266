import { type SQL, sql } from 'drizzle-orm'
import { database, type Queryable, type Transaction } from '@/db/client'

export const CHANGES_CHANNEL = 'nodeyard_changes'
export const ENDINGS_CHANNEL = 'nodeyard_endings'

/** Stands for a change that concerns no one account. */
export const EVERYTHING = '*'

/** Wakes the open pages, once the transaction commits. */
export const notifyChange = (accountId: string | SQL): SQL =>
  sql`pg_notify(${CHANGES_CHANNEL}, ${accountId}::text || ' ' || ${crypto.randomUUID()}::text)`

/** Wakes whoever waits for this operation to end or to need a person, once the transaction commits. */
export const notifyEnding = (operationId: string | SQL): SQL => sql`pg_notify(${ENDINGS_CHANNEL}, ${operationId}::text)`

export async function announceChange(db: Queryable, accountId: string): Promise<void> {
  await db.execute(sql`select ${notifyChange(accountId)}`)
}

/** `ids` selects the accounts as `id`, in the order in which their locks are taken. */
function changeAccounts<Result>(
  ids: SQL,
  work: (tx: Transaction) => Promise<Result>,
  isQuiet = false,
): Promise<Result> {
  const notice = isQuiet ? sql`null` : notifyChange(sql`id`)
  return database().transaction(async (tx) => {
    // PostgreSQL overrates the statement that stores a pool's nodes, and would spend longer compiling it than running it.
    await tx.execute(sql`
      select pg_advisory_xact_lock(hashtextextended(id, 0)), set_config('jit', 'off', true), ${notice}
      from (${ids}) changed`)
    return work(tx)
  })
}

/**
 * A transaction that changes one account's rows. They run one at a time, so none can deadlock or miss another. A quiet
 * one wakes no page.
 */
export function changeAccount<Result>(
  accountId: string,
  work: (tx: Transaction) => Promise<Result>,
  { isQuiet = false } = {},
): Promise<Result> {
  return changeAccounts(sql`select ${accountId}::text as id`, work, isQuiet)
}

/** The same for a cluster's rows and those of its pools, which may be in further accounts. */
export function changeCluster<Result>(
  { id, accountId }: { id: string; accountId: string },
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  const pools = sql`select account_id::text as id from resources where cluster_id = ${id}`
  return changeAccounts(sql`${pools} union select ${accountId}::text order by id`, work)
}

/** The same for people, their roles and their tokens. */
export function changeTeam<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return changeAccount(EVERYTHING, work)
}
