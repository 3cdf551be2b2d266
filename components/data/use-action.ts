import { useMutation, useQueryClient } from '@tanstack/react-query'
import { type Action, type Outcome, type Refusal, UNANSWERED } from './outcome'
import { refreshLive } from './use-live'

export interface ActionState<Input extends unknown[], Value> {
  /** Never rejects. */
  run: Action<Input, Value>
  pending: boolean
  value: Value | undefined
  refusal: Refusal | undefined
  reset: () => void
}

/** Runs a server action, keeps its last outcome, and refreshes what is on screen after it. */
export function useAction<Input extends unknown[], Value>(action: Action<Input, Value>): ActionState<Input, Value> {
  const client = useQueryClient()
  const { mutateAsync, isPending, data, reset } = useMutation({
    mutationFn: (input: Input): Promise<Outcome<Value>> => action(...input).catch(() => UNANSWERED),
    networkMode: 'always',
    gcTime: 0,
    onSuccess: () => void refreshLive(client),
  })
  return {
    run: (...input) => mutateAsync(input),
    pending: isPending,
    value: data?.ok ? data.value : undefined,
    refusal: data?.ok === false ? data.refusal : undefined,
    reset,
  }
}
