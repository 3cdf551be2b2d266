import { pino } from 'pino'

/** Structured, on standard error. Log ids and scrubbed messages, never a request, a spec or an SDK's error. */
export const log = pino(
  {
    level: process.env.NODEYARD_LOG_LEVEL ?? 'info',
    timestamp: pino.stdTimeFunctions.isoTime,
    base: { pid: process.pid },
  },
  process.stderr,
)
