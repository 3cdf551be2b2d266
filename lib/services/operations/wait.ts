import type { Caller } from '../caller'
import { waitForChange } from '../changes/wait'
import { getOperation } from './get'
import type { OperationView } from './views'

export const isSettled = ({ state }: OperationView): boolean => state !== 'queued' && state !== 'running'

/** The operation once it has ended or needs a person, or as it stands when `signal` aborts. */
export async function waitForOperation(caller: Caller, id: string, signal: AbortSignal): Promise<OperationView> {
  let revision: string | undefined
  for (;;) {
    ;({ revision } = await waitForChange(caller, revision, signal))
    const operation = await getOperation(caller, id)
    if (isSettled(operation) || signal.aborted) return operation
  }
}
