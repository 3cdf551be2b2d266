import { setFlagsFromString } from 'node:v8'
import { log } from '@/lib/store/log'
import { explainFailure } from '../explain-failure'

/** What a child tells the launcher. */
export type Report = { type: 'ready'; url?: string } | { type: 'failed'; message: string }

export interface Service {
  url?: string
  stop(): Promise<void>
}

interface ChildOptions {
  /** How far the heap may grow between collections. Less saves memory, and costs processor time. */
  heapGrowthPercent?: number
  /** Close properly even when the launcher has been killed. Otherwise the process goes with it at once. */
  alwaysStops?: boolean
  /** Leave an error that nobody caught to the service's own handler. Otherwise it ends the process. */
  handlesErrors?: boolean
  explain?(error: unknown): string
}

/**
 * The life of a process that the launcher forked. It ignores the signals that reach a whole process group, and
 * waits for the launcher's word instead, because the database has to outlast a worker that is finishing its step.
 */
export function runAsChild(start: () => Promise<Service>, options: ChildOptions = {}): void {
  const { alwaysStops, handlesErrors, explain = explainFailure, heapGrowthPercent = 40 } = options
  const report = (message: Report, then?: () => void): void =>
    void process.send?.(message, undefined, {}, () => then?.())
  const fail = (error: unknown): void => report({ type: 'failed', message: explain(error) }, () => process.exit(1))

  // On a large machine V8 lets a heap grow to four times what is in use before it collects.
  setFlagsFromString(`--heap-growing-percent=${heapGrowthPercent}`)
  // What a library uses that Node has deprecated is nothing for an operator to act on.
  process.on('warning', (warning) => log[warning.name === 'DeprecationWarning' ? 'debug' : 'warn'](warning.message))
  const started = start()
  let isStopping = false
  const stop = (): void => {
    if (isStopping) return
    isStopping = true
    started.then((service) => service.stop()).then(() => process.exit(0), fail)
  }

  started.then(({ url }) => report({ type: 'ready', url }), fail)
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {})
  if (!handlesErrors) process.on('uncaughtException', fail)
  // A log that cannot be written, as on a full disk, is no reason to stop.
  process.stderr.on('error', () => {})
  process.on('message', (message) => message === 'stop' && stop())
  const orphaned = alwaysStops ? stop : () => process.exit(1)
  if (process.connected) process.on('disconnect', orphaned)
  else orphaned()
}
