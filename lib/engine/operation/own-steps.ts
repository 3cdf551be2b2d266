import type { Connection } from '@/lib/core/driver'
import type { Step } from '@/lib/core/step'
import { CORDON, cordonStep, DRAIN, drainStep } from '../kubernetes/node-steps'
import { secretStep, WRITE_SECRET } from '../kubernetes/secret-step'
import { AWAIT_HEALTHY, awaitHealthy } from './await-healthy'
import type { Run } from './run'

/** The steps that belong to no driver. */
export function ownSteps(run: Run, connection: Connection): Record<string, Step> {
  return {
    [AWAIT_HEALTHY]: awaitHealthy(connection),
    [CORDON]: cordonStep,
    [DRAIN]: drainStep(connection),
    [WRITE_SECRET]: secretStep(run, connection),
  }
}

/** These leave no work under way in a cloud, so a cancellation need not wait for their end. */
export const isInterruptible = (type: string | undefined): boolean => type === AWAIT_HEALTHY || type === DRAIN
