import { setTimeout as delay } from 'node:timers/promises'
import type { OperationView } from '@/lib/services/operations/views'
import { ApiError, get } from './api'
import { plain } from './output'

/** The server answers at once when the operation ends, so this only sets how often progress is told. */
const REPORT_SECONDS = 2
const PATIENCE_MS = 60_000

function progressOf({ state, behind, steps }: OperationView): string {
  if (state === 'queued') return behind ? `waiting for "${behind.title}"` : 'queued'
  const position = steps.findIndex((step) => step.state !== 'done')
  const step = steps[position]
  if (!step) return 'finishing'
  const counted = step.progress && `${step.progress.done} of ${step.progress.total} ${step.progress.unit}`
  return [`step ${position + 1} of ${steps.length}`, step.title, counted, step.waitingFor].filter(Boolean).join(': ')
}

export function outcomeOf({ title, state, failure, id }: OperationView): string {
  const ending = failure ? `${state}: ${failure.message} ${failure.advice}` : state
  return plain(`${title}: ${ending}${state === 'succeeded' ? '' : ` (operation ${id})`}`)
}

/** Tells of progress on standard error until the operation ends or needs a person. It rides out a restart of the server. */
export async function followOperation(begun: OperationView): Promise<OperationView> {
  let operation = begun
  let told = ''
  let heardAt = Date.now()
  while (operation.state === 'queued' || operation.state === 'running') {
    const progress = progressOf(operation)
    if (operation !== begun && progress !== told) console.error(plain(`${operation.title}: ${progress}`))
    told = operation === begun ? '' : progress
    try {
      operation = await get(`/operations/${operation.id}`, { wait: REPORT_SECONDS })
      heardAt = Date.now()
    } catch (error) {
      if (Date.now() - heardAt > PATIENCE_MS || (error instanceof ApiError && error.problem.status < 500)) throw error
      await delay(REPORT_SECONDS * 1000)
    }
  }
  return operation
}
