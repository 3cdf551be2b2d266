import { asBoolean, asInteger, asList, asNumber, asString, fail, type Value } from '../value'
import type { FunctionTable } from './table'

const finite = (result: number): number => (Number.isFinite(result) ? result : fail('The result is not a number.'))

const fold = (items: Value[], combine: (a: number, b: number) => number): number =>
  items.length > 0 ? items.map(asNumber).reduce((a, b) => combine(a, b)) : fail('It needs at least one number.')

export const numberFunctions: FunctionTable = {
  abs: ([number]) => Math.abs(asNumber(number)),
  ceil: ([number]) => Math.ceil(asNumber(number)) + 0,
  floor: ([number]) => Math.floor(asNumber(number)),
  log: ([number, base]) => finite(Math.log(asNumber(number)) / Math.log(asNumber(base))),
  max: (args) => fold(args, Math.max),
  min: (args) => fold(args, Math.min),
  parseint: ([text, base]) => {
    const digits = [...asString(text).replace(/^[-+]/, '')]
    if (digits.some((digit) => Number.isNaN(Number.parseInt(digit, asInteger(base))))) fail('These are not its digits.')
    return finite(Number.parseInt(asString(text), asInteger(base)))
  },
  pow: ([number, power]) => finite(asNumber(number) ** asNumber(power)),
  signum: ([number]) => Math.sign(asNumber(number)),
  sum: ([list]) => fold(asList(list), (a, b) => a + b),
  tobool: ([value]) => (value === null ? null : asBoolean(value)),
  tonumber: ([value]) => (value === null ? null : asNumber(value)),
}
