import { CloudError } from '@/lib/core/cloud-error'
import type { StepContext } from '@/lib/core/step'

/** An id that is known when planning, or the name of an output that an earlier step will report. */
export type Link = string | { output: string }

export function linked({ outputs }: Pick<StepContext, 'outputs'>, link: Link): string {
  const value = typeof link === 'string' ? link : outputs[link.output]
  if (typeof value !== 'string') throw new CloudError('failed', 'An earlier step did not report what this one needs.')
  return value
}
