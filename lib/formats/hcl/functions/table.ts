import type { Budget } from '../budget'
import type { Value } from '../value'

/** An argument that was left out is `undefined`, which every `as…` conversion refuses. */
export type FunctionTable = Record<string, (args: Value[], budget: Budget) => Value>
