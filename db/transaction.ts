import { type SQL, type SQLWrapper, sql } from 'drizzle-orm'
import { NodePgSession, NodePgTransaction } from 'drizzle-orm/node-postgres'
import { PgDialect } from 'drizzle-orm/pg-core'
import { database, type Queryable, type Transaction } from './client'

const dialect = new PgDialect({ casing: 'snake_case' })

/** A transaction whose first statement goes with its `begin`, in one round trip. Its values become literals, so none may be a user's text. */
export async function transactionAfter<Result>(
  first: SQL,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  const client = await database().$client.connect()
  try {
    await client.query(`begin; ${dialect.sqlToQuery(first.inlineParams()).sql}`)
    const result = await work(new NodePgTransaction(dialect, new NodePgSession(client, dialect, undefined), undefined))
    await client.query('commit')
    return result
  } catch (error) {
    await client.query('rollback')
    throw error
  } finally {
    client.release()
  }
}

/** Sends writes as one statement. None sees what another writes, and no two may write the same row. */
export async function writeTogether(db: Queryable, writes: (SQLWrapper | false | undefined)[]): Promise<void> {
  const parts = writes.flatMap((write, index) =>
    write ? sql`${sql.identifier(`w${index}`)} as (${write.getSQL()})` : [],
  )
  if (parts.length > 0) await db.execute(sql`with ${sql.join(parts, sql`, `)} select`)
}
