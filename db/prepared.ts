import { hash } from 'node:crypto'
import { type Placeholder, type Query, sql } from 'drizzle-orm'
import { database, type Queryable } from './client'

interface Statement<Rows> {
  execute(values: Record<string, unknown>): Promise<Rows>
}

interface Builder<Rows> {
  toSQL(): Query
  prepare(name: string): Statement<Rows>
}

/** The pool, or a transaction's connection. It is no public interface of Drizzle, so a test watches it. */
const clientOf = (db: Queryable): unknown => Reflect.get(db._.session, 'client')

/**
 * A query that is built once in a process, and parsed and planned once in a session, which is most of what a small
 * one costs. Only for those that find their rows by a key, since one plan then serves for all values.
 */
export function prepared<Name extends string, Rows>(
  names: Name[],
  build: (db: Queryable, given: Record<Name, Placeholder>) => Builder<Rows>,
): (db: Queryable, values: Record<Name, unknown>) => Promise<Rows> {
  let statement: Statement<Rows> | undefined
  return (db, values) => {
    if (!statement) {
      const given = Object.fromEntries(names.map((name: string) => [name, sql.placeholder(name)]))
      const query = build(database(), given as Record<Name, Placeholder>)
      // Named by its text, as all connections to the embedded database share their statements.
      statement = query.prepare(hash('sha1', query.toSQL().sql))
    }
    const bound: Statement<Rows> = Object.create(statement, { client: { value: clientOf(db) } })
    return bound.execute(values)
  }
}
