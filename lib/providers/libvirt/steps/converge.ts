import type { Json } from '@/lib/core/json'
import { defineStep, type Step, type StepContext, type StepFacts } from '@/lib/core/step'
import { type Host, surveyHost } from '../host/survey'
import type { Virsh } from '../virsh/client'

export type Write = () => Promise<void>

/** The writes that are still missing, and what will be true once there are none. */
export interface Remaining {
  writes: Write[]
  facts: StepFacts
}

/**
 * A step of several writes. It works out from the host what remains to be done, so it can be sent again from any
 * point, and recovering is the same look without the writes.
 */
export function convergingStep<Input>(
  virsh: Virsh,
  remaining: (host: Host, context: StepContext<Input>) => Remaining,
): Step {
  return defineStep<Input, Json>({
    resendable: true,
    async start(context) {
      const { writes, facts } = remaining(await surveyHost(virsh, { rescan: true }), context)
      for (const write of writes) await write()
      return { state: 'done', ...facts }
    },
    poll: async () => ({ state: 'done' }),
    async recover(context) {
      const { writes, facts } = remaining(await surveyHost(virsh), context)
      return writes.length === 0 ? { state: 'done', ...facts } : { state: 'absent' }
    },
  })
}
