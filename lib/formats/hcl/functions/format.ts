import type { Budget } from '../budget'
import { asBoolean, asInteger, asList, asNumber, asString, fail, isSequence, type Value } from '../value'
import { toJson } from './encoding'
import type { FunctionTable } from './table'

const VERB = /%([-+# 0]{0,5})(\d{0,9})(?:\.(\d{1,2}))?(?:\[(\d{1,9})\])?(.?)/g
const BASES: Record<string, number> = { b: 2, o: 8, d: 10, x: 16, X: 16 }

function render(verb: string, value: Value, flags: string, precision: number | undefined): string {
  const base = BASES[verb]
  if (base) return verb === 'X' ? asInteger(value).toString(base).toUpperCase() : asInteger(value).toString(base)
  if (verb === 'f') return asNumber(value).toFixed(precision ?? 6)
  if (verb === 's') return [...asString(value)].slice(0, precision).join('')
  if (verb === 'q') return toJson(asString(value))
  if (verb === 't') return String(asBoolean(value))
  if (verb === 'v') return typeof value === 'object' || flags.includes('#') ? toJson(value) : asString(value)
  return fail(`%${verb} is not a verb that an import knows.`)
}

function format(template: string, args: Value[], budget: Budget): string {
  let [next, highest] = [0, 0]
  const replace = (_: string, flags: string, width: string, precision = '', position = '', verb = ''): string => {
    if (verb === '%') return '%'
    next = position === '' ? next + 1 : Number(position)
    highest = Math.max(highest, next)
    const value = args[next - 1]
    if (value === undefined) return fail('There are too few arguments.')
    budget.inspect(value)
    budget.spendOnText(Number(width))
    const text = render(verb, value, flags, precision === '' ? undefined : Number(precision))
    const isNumber = verb === 'f' || verb in BASES
    const sign = !isNumber ? '' : text.startsWith('-') ? '-' : (/[+ ]/.exec(flags)?.[0] ?? '')
    const digits = isNumber ? text.replace('-', '') : text
    if (flags.includes('-')) return (sign + digits).padEnd(Number(width))
    if (flags.includes('0')) return sign + digits.padStart(Number(width) - sign.length, '0')
    return (sign + digits).padStart(Number(width))
  }
  const result = template.replace(VERB, replace)
  return highest < args.length ? fail('There are too many arguments.') : result
}

export const formatFunctions: FunctionTable = {
  format: ([template, ...args], budget) => format(asString(template), args, budget),
  formatlist: ([template, ...args], budget) => {
    const [length = 1, ...others] = new Set(args.filter(isSequence).map((list) => asList(list).length))
    if (others.length > 0) fail('The lists differ in length.')
    budget.spendOnText(length * (asString(template).length + args.length))
    return Array.from({ length }, (_, index) => {
      const row = args.map((arg) => (isSequence(arg) ? (asList(arg)[index] ?? null) : arg))
      return format(asString(template), row, budget)
    })
  },
}
