import { AsyncLocalStorage } from 'node:async_hooks'
import { pino } from 'pino'

// On globalThis, since the web process holds several copies of this module.
const shared = globalThis as { nodeyardLogContext?: AsyncLocalStorage<Record<string, string>> }
shared.nodeyardLogContext ??= new AsyncLocalStorage()

/** Ids that every line logged within a request or a job carries. */
export const logContext = shared.nodeyardLogContext

/** Structured, on standard error. Log ids and scrubbed messages, never a request, a spec or an SDK's error. */
export const log = pino(
  {
    level: process.env.NODEYARD_LOG_LEVEL ?? 'info',
    timestamp: pino.stdTimeFunctions.isoTime,
    base: { pid: process.pid },
    mixin: () => ({ ...logContext.getStore() }),
  },
  process.stderr,
)
