/** A query on a connection that has silently died must not hold up those behind it. */
const MAX_WAIT_MS = 250

function whenOverOrLate(query: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, MAX_WAIT_MS)
    const over = (): void => {
      clearTimeout(timer)
      resolve()
    }
    query.then(over, over)
  })
}

/**
 * Makes one query answer all who ask while the one before is under way. It begins after they have asked, so each answer
 * is as fresh as a query of their own. Not for use in a transaction, and nobody may alter an answer.
 */
export function readTogether<Key, Answer>(
  read: (keys: Key[]) => Promise<(key: Key) => Answer>,
): (key: Key) => Promise<Answer> {
  let open: { keys: Set<Key>; answerOf: Promise<(key: Key) => Answer> } | undefined
  let turn = Promise.resolve()

  return async (key) => {
    if (!open) {
      const keys = new Set<Key>()
      const answerOf = turn.then(() => {
        open = undefined
        const query = read([...keys])
        turn = whenOverOrLate(query)
        return query
      })
      open = { keys, answerOf }
    }
    open.keys.add(key)
    return (await open.answerOf)(key)
  }
}
