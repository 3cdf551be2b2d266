import { didYouMean } from '@/lib/core/words'
import type { Place } from '../source'
import type { Budget } from './budget'
import { callFunction } from './functions/call'
import { OPERATORS } from './operators'
import { type Scope, withName } from './scope'
import type { Expression, Step } from './syntax'
import {
  asBoolean,
  asInteger,
  asList,
  asNumber,
  asString,
  declared,
  derivedFrom,
  EvaluationError,
  fail,
  identityOf,
  isSequence,
  pairsOf,
  question,
  setOf,
  typeName,
  Unknown,
  type Value,
  type ValueMap,
  ValueSet,
} from './value'

type Of<Type> = Extract<Expression, { type: Type }>

export function evaluate(expression: Expression, scope: Scope): Value {
  try {
    const value = scope.budget.step(() => compute(expression, scope))
    return isUnknown(value) && !PASSING_ON.has(expression.type) ? derivedFrom(value) : value
  } catch (error) {
    if (error instanceof EvaluationError) error.at ??= expression.at
    throw error
  }
}

const isUnknown = (value: Value): value is Unknown => value instanceof Unknown

/** These can give a value as it is. They say for themselves when they do not. */
const PASSING_ON = new Set<Expression['type']>(['name', 'traversal', 'conditional', 'call'])

function compute(expression: Expression, scope: Scope): Value {
  const run = (inner: Expression): Value => evaluate(inner, scope)
  switch (expression.type) {
    case 'literal':
      return expression.value
    case 'name':
      return scope.lookup(expression.name, expression.at)
    case 'template':
      return joinText(expression.parts.map(run), scope.budget)
    case 'joined': {
      const list = run(expression.list)
      return isUnknown(list) ? list : joinText(asList(list), scope.budget)
    }
    case 'tuple':
      return scope.budget.admit(expression.items.map(run))
    case 'object': {
      const entries = expression.entries.map(([key, item]) => [run(key), run(item)] as const)
      const unknown = entries.map(([key]) => key).find(isUnknown)
      return unknown ?? scope.budget.admit(new Map(entries.map(([key, item]) => [asString(key), item])))
    }
    case 'traversal':
      return traverse(run(expression.target), expression.steps, scope)
    case 'call':
      return callFunction(expression, run, scope)
    case 'unary': {
      const operand = run(expression.operand)
      if (isUnknown(operand)) return operand
      return expression.operator === '!' ? !asBoolean(operand) : 0 - asNumber(operand)
    }
    case 'binary':
      return operate(expression, scope)
    case 'conditional':
      return choose(expression, scope)
    case 'for':
      return loop(expression, scope)
  }
}

function joinText(parts: Value[], budget: Budget): Value {
  return budget.inspect(parts) ?? parts.map(asString).join('')
}

function traverse(start: Value, steps: Step[], scope: Scope): Value {
  return steps.reduce((value: Value, step) => {
    scope.budget.spend(1)
    if (step.type === 'key') return member(value, evaluate(step.key, scope), step.key.at)
    if (isUnknown(value) && !value.member) return derivedFrom(value)
    const items = value === null ? [] : isSequence(value) ? asList(value) : [value]
    return scope.budget.admit(items.map((item) => traverse(item, step.each, scope)))
  }, start)
}

function member(value: Value, key: Value, at: Place): Value {
  if (isUnknown(key)) return derivedFrom(key)
  if (isUnknown(value)) return value.member ? value.member(asString(key), at) : derivedFrom(value)
  if (value instanceof Map) {
    const name = asString(key)
    const found = value.get(name)
    if (found !== undefined) return found
    return fail(`There is no key "${name.slice(0, 80)}".${value.size < 50 ? didYouMean(name, [...value.keys()]) : ''}`)
  }
  if (!Array.isArray(value)) return fail(`Cannot take a part of ${typeName(value)}.`)
  const found = value[asInteger(key)]
  return found === undefined ? fail(`There is no item ${asInteger(key)} in a list of ${value.length}.`) : found
}

function operate({ operator, left, right }: Of<'binary'>, scope: Scope): Value {
  const decisive = operator === '&&' ? false : operator === '||' ? true : undefined
  const a = evaluate(left, scope)
  if (a === decisive) return a
  const b = evaluate(right, scope)
  if (b === decisive && isUnknown(a)) return b
  if (operator === '==' || operator === '!=') {
    const isLiteral = ({ type }: Expression): boolean => type === 'tuple' || type === 'object'
    const isCollection = (value: Value): boolean => value instanceof Map || isSequence(value)
    const differsInType =
      (isLiteral(left) && declared.has(b as object)) ||
      (isLiteral(right) && declared.has(a as object)) ||
      (isCollection(a) !== isCollection(b) && !isUnknown(a) && !isUnknown(b))
    if (differsInType) return operator === '!='
  }
  return scope.budget.inspect(a, b) ?? OPERATORS[operator]?.(a, b) ?? fail(`There is no operator ${operator}.`)
}

function isSet(expression: Expression, scope: Scope): boolean {
  try {
    return evaluate(expression, scope) instanceof ValueSet
  } catch (error) {
    if (error instanceof EvaluationError) return false
    throw error
  }
}

/** The branch that is not taken counts only for its type, so it cannot raise a question. */
function choose({ condition, yes, no }: Of<'conditional'>, scope: Scope): Value {
  const test = evaluate(condition, scope)
  if (isUnknown(test)) return derivedFrom(test)
  const [taken, other] = asBoolean(test) ? [yes, no] : [no, yes]
  const value = evaluate(taken, scope)
  // Beside a set, Terraform makes a tuple a set and leaves a list alone. We do not tell those two apart.
  const differsAsSet =
    Array.isArray(value) && !scope.budget.inspect(value) && identityOf(setOf(value).items) !== identityOf(value)
  if (differsAsSet && isSet(other, scope))
    return question('This chooses between a list and a set. Put both in toset() or in tolist().', taken.at)
  const isOtherText = other.type === 'template' || (other.type === 'literal' && typeof other.value === 'string')
  return isOtherText && typeof value !== 'object' ? asString(value) : value
}

function loop(expression: Of<'for'>, scope: Scope): Value {
  const collection = evaluate(expression.collection, scope)
  // Nobody could type what a loop over resources goes through, but they can say what it comes to.
  if (isUnknown(collection) && collection.member && collection.doubt.variable) {
    return question(
      `This goes through ${collection.doubt.variable}, which the files do not settle. What should the whole field be?`,
      collection.at,
    )
  }
  if (isUnknown(collection)) return collection
  const items: Value[] = []
  const entries: ValueMap = new Map()
  const pairs = pairsOf(collection)
  scope.budget.spend(pairs.length)
  for (const [key, item] of pairs) {
    const inner = withName(withName(scope, expression.keyName, key), expression.valueName, item)
    const keep = expression.filter ? evaluate(expression.filter, inner) : true
    if (isUnknown(keep)) return keep
    if (!asBoolean(keep)) continue
    const value = evaluate(expression.value, inner)
    if (!expression.key) {
      items.push(value)
      continue
    }
    const computed = evaluate(expression.key, inner)
    if (isUnknown(computed)) return computed
    const name = asString(computed)
    const earlier = entries.get(name)
    if (earlier === undefined) entries.set(name, expression.grouped ? [value] : value)
    else if (expression.grouped) asList(earlier).push(value)
    else fail(`Two items give the key "${name.slice(0, 80)}".`)
  }
  return scope.budget.admit(expression.key ? entries : items)
}
