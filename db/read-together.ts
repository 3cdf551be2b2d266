/**
 * Makes one query answer all who ask while the one before is under way. It begins after they have asked, so each answer
 * is as fresh as a query of their own. Not for use in a transaction, and nobody may alter an answer.
 */
export function readTogether<Key, Answer>(
  read: (keys: Key[]) => Promise<(key: Key) => Answer>,
): (key: Key) => Promise<Answer> {
  let open: { keys: Set<Key>; answerOf: Promise<(key: Key) => Answer> } | undefined
  let last: Promise<unknown> = Promise.resolve()

  return async (key) => {
    if (!open) {
      const keys = new Set<Key>()
      const answerOf = last.then(() => {
        open = undefined
        return read([...keys])
      })
      last = answerOf.catch(() => {})
      open = { keys, answerOf }
    }
    open.keys.add(key)
    return (await open.answerOf)(key)
  }
}
