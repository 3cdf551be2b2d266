import { createHash } from 'node:crypto'
import pMap from 'p-map'
import { isCloudError, isPassing } from '@/lib/core/cloud-error'
import type { StepContext, StepFacts } from '@/lib/core/step'

/** The input of a step for one VM, or for several that it works on side by side. */
export type OneOrMany<Input> = Input | { machines: Input[] }

/** Each may log in anew, and by default sshd drops connections while ten are waiting to authenticate. */
const MAX_AT_ONCE = 5

/** The step's context for each of its VMs. Each gets a token of its own, which is the same on every resend. */
export function machineContexts<Input extends object>(context: StepContext<OneOrMany<Input>>): StepContext<Input>[] {
  const { input, token } = context
  if (!('machines' in input)) return [{ ...context, input }]
  return input.machines.map((one, position) => ({
    ...context,
    input: one,
    token: createHash('sha256').update(`${token} ${position}`).digest('hex'),
  }))
}

export function mergeFacts(all: StepFacts[]): StepFacts {
  return {
    cloudId: all.find(({ cloudId }) => cloudId)?.cloudId,
    outputs: Object.assign({}, ...all.map(({ outputs }) => outputs)),
    made: all.flatMap(({ made = [] }) => made),
    left: all.flatMap(({ left = [] }) => left),
    removed: all.flatMap(({ removed = [] }) => removed),
  }
}

/** Lets every VM's work end before it fails, so that no write is still on its way when the step is over. */
export async function sideBySide<Item>(items: Item[], work: (item: Item) => Promise<StepFacts>): Promise<StepFacts> {
  const errors: unknown[] = []
  const facts = await pMap(
    items,
    async (item) => {
      // The host or the connection is in trouble, and would fail the others too.
      if (errors.some((error) => isCloudError(error) && isPassing(error))) return {}
      return work(item).catch((error: unknown) => {
        errors.push(error)
        return {}
      })
    },
    { concurrency: MAX_AT_ONCE },
  )
  // A write that got no answer comes first, as the engine must then look before it sends anything again.
  if (errors.length > 0) throw errors.find((error) => isCloudError(error, 'outcome-unknown')) ?? errors[0]
  return mergeFacts(facts)
}
