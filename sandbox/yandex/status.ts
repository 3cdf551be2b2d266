import { status } from '@grpc/grpc-js'

/** A refusal, as `google.rpc.Status` carries it. */
export class Refusal extends Error {
  constructor(
    readonly code: status,
    message: string,
  ) {
    super(message)
  }
}

export function demand(isMet: unknown, field: string, rule: string): asserts isMet {
  if (!isMet) throw new Refusal(status.INVALID_ARGUMENT, `Validation error: ${field}: ${rule}`)
}

export function precondition(isMet: unknown, message: string): asserts isMet {
  if (!isMet) throw new Refusal(status.FAILED_PRECONDITION, message)
}

export function found<T>(item: T | undefined, what: string, id: string): T {
  demand(id, `${what} id`, 'Field is required')
  if (item === undefined) throw new Refusal(status.NOT_FOUND, `${what} ${id} not found`)
  return item
}

export function byId<T extends { id: string }>(items: T[], what: string, id: string): T {
  return found(
    items.find((item) => item.id === id),
    what,
    id,
  )
}

export function demandMatch(value: string, field: string, pattern: string, longest = Infinity): void {
  demand(value.length <= longest, field, `Length must be at most ${longest}`)
  demand(new RegExp(`^(?:${pattern})$`, 's').test(value), field, `Value must match ${pattern}`)
}

export function demandMap(
  map: Record<string, string>,
  field: string,
  rules: { size: number; key: string; value?: string; length: number },
): void {
  demand(Object.keys(map).length <= rules.size, field, `Number of elements must be at most ${rules.size}`)
  for (const [key, value] of Object.entries(map)) {
    demandMatch(key, field, rules.key, 63)
    demandMatch(value, field, rules.value ?? '.*', rules.length)
  }
}
