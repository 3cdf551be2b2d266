import { asBoolean, asNumber, fail, identityOf, type Value } from './value'

/** Terraform computes with 512 bits, where 0.1 + 0.2 prints as 0.3. This removes the error of our last two bits. */
function snap(result: number): number {
  if (!Number.isFinite(result)) fail('The result is not a finite number.')
  const short = Number(result.toPrecision(13))
  return !Number.isInteger(result) && Math.abs(short - result) <= Math.abs(result) * 2 * Number.EPSILON ? short : result
}

const arithmetic =
  (compute: (a: number, b: number) => number) =>
  (a: Value, b: Value): number =>
    snap(compute(asNumber(a), asNumber(b))) + 0

export const OPERATORS: Record<string, (a: Value, b: Value) => Value> = {
  '+': arithmetic((a, b) => a + b),
  '-': arithmetic((a, b) => a - b),
  '*': arithmetic((a, b) => a * b),
  '/': arithmetic((a, b) => a / b),
  '%': arithmetic((a, b) => a % b),
  '<': (a, b) => asNumber(a) < asNumber(b),
  '<=': (a, b) => asNumber(a) <= asNumber(b),
  '>': (a, b) => asNumber(a) > asNumber(b),
  '>=': (a, b) => asNumber(a) >= asNumber(b),
  '==': (a, b) => identityOf(a) === identityOf(b),
  '!=': (a, b) => identityOf(a) !== identityOf(b),
  '&&': (a, b) => [a, b].map(asBoolean).every(Boolean),
  '||': (a, b) => [a, b].map(asBoolean).some(Boolean),
}
