import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Transaction } from '@/db/client'
import { explainOutage } from '@/db/failure'
import { changeAccount } from './changes'

/** Keeps a transaction short, as others wait for it. */
const MAX_ROWS = 100

interface Kind<Change, Result> {
  /** Two changes with the same subject never share a transaction. */
  subjectOf(change: Change): string
  /** About how many rows a change writes, where that varies. */
  rowsOf?(change: Change): number
  isQuiet?: boolean
  /** Answers a result for each change, in their order. It may be rolled back, and run again for each alone. */
  write(tx: Transaction, changes: Change[]): Promise<Result[]>
}

interface Waiting<Change, Result> {
  change: Change
  resolve(result: Result): void
  reject(error: unknown): void
}

/**
 * As `changeAccount`, for changes of one kind that come in crowds. Those that come while a transaction is under way
 * share the next. One that fails takes no other with it.
 */
export function changeTogether<Change, Result>({
  subjectOf,
  rowsOf = () => 1,
  isQuiet,
  write,
}: Kind<Change, Result>): (accountId: string, change: Change) => Promise<Result> {
  type Line = Waiting<Change, Result>[]
  const lines = new Map<string, Line>()

  function takeBatch(line: Line): Line {
    const subjects = new Set<string>()
    let rows = 0
    const end = line.findIndex(({ change }, index) => {
      rows += rowsOf(change)
      return subjects.add(subjectOf(change)).size <= index || (index > 0 && rows > MAX_ROWS)
    })
    return line.splice(0, end < 0 ? line.length : end)
  }

  async function commit(accountId: string, batch: Line): Promise<void> {
    try {
      const changes = batch.map(({ change }) => change)
      const results = await changeAccount(accountId, (tx) => write(tx, changes), { isQuiet })
      for (const [index, { resolve }] of batch.entries()) resolve(results[index] as Result)
    } catch (error) {
      if (batch.length === 1 || explainOutage(error)) for (const { reject } of batch) reject(error)
      else for (const waiting of batch) await commit(accountId, [waiting])
    }
  }

  async function serve(accountId: string, line: Line): Promise<void> {
    // Those that one shared read has answered come within a turn of the event loop.
    await nextTurn()
    while (line.length > 0) await commit(accountId, takeBatch(line))
    lines.delete(accountId)
  }

  return (accountId, change) =>
    new Promise((resolve, reject) => {
      const line = lines.get(accountId) ?? []
      line.push({ change, resolve, reject })
      if (lines.has(accountId)) return
      lines.set(accountId, line)
      void serve(accountId, line)
    })
}
