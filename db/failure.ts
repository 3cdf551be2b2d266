const UNREACHABLE =
  /^(ECONNREFUSED|ECONNRESET|ENOENT|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ETIMEDOUT|EPIPE|08...|57P0[1-3])$/
/** `pg` gives these no code. */
const CONNECTION_LOST = /^Connection terminated|^timeout exceeded when trying to connect|is not queryable$/
const DISK_FULL = '53100'

/** Says in plain words that a query failed for a reason that is the database's, not the query's. */
export function explainOutage(error: unknown): string | undefined {
  // Drizzle wraps the driver's error.
  const reason = error instanceof Error && 'query' in error ? error.cause : error
  if (!(reason instanceof Error)) return undefined
  const { code = '', syscall } = reason as NodeJS.ErrnoException
  if (code === DISK_FULL) return "The database's disk is full, so nothing was changed. Free some space and try again."
  const isLost = CONNECTION_LOST.test(reason.message) || (UNREACHABLE.test(code) && syscall !== 'open')
  return isLost ? 'The database cannot be reached. Nodeyard carries on by itself once it is back.' : undefined
}
