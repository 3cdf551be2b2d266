import type { Budget } from '../budget'
import { asInteger, asList, asMap, asString, entriesOf, fail, isSequence, Unknown, unify, type Value } from '../value'
import { charactersOf } from './strings'
import type { FunctionTable } from './table'

const firstUnknown = (values: Value[]): Unknown | undefined => values.find((value) => value instanceof Unknown)

/** The result is unknown only when an argument is so as a whole. */
const shallow =
  (run: FunctionTable[string]): FunctionTable[string] =>
  (args, budget) =>
    firstUnknown(args) ?? run(args, budget)

function flatten(items: Value[]): Value[] {
  return items.flatMap((item) => (isSequence(item) ? flatten(asList(item)) : [item]))
}

/** Pays before copying, as a spread can name one large collection many times. */
function copied<T extends Value[]>(lists: T[], budget: Budget): T[number][] {
  for (const list of lists) budget.spend(list.length)
  return lists.flat(1) as T[number][]
}

function pairUp(keys: Value[], items: Value[]): Value {
  if (keys.length !== items.length) fail('There must be as many keys as values.')
  return firstUnknown(keys) ?? new Map(keys.map((key, index) => [asString(key), items[index] ?? null]))
}

/** These only move values about, so a part that is not known leaves the others known. */
export const structureFunctions: FunctionTable = {
  coalesce: (args) => unify(args).find((arg) => arg !== null && arg !== '') ?? fail('Every argument is empty.'),
  coalescelist: (args) =>
    args.find((arg) => arg instanceof Unknown || (arg !== null && asList(arg).length > 0)) ??
    fail('Every argument is empty.'),
  concat: shallow((args, budget) => copied(args.map(asList), budget)),
  element: shallow(([list, index]) => {
    const items = Array.isArray(list) && list.length > 0 ? list : fail('Expected a list that is not empty.')
    return items.at(asInteger(index) % items.length) ?? null
  }),
  flatten: shallow(([list], budget) => {
    budget.inspect(list ?? null)
    const items = flatten(asList(list))
    // An unknown item may be a list of any length.
    return items.find((item) => item instanceof Unknown && !item.member) ?? items
  }),
  keys: shallow(([map]) => entriesOf(asMap(map)).map(([key]) => key)),
  length: shallow(([value], budget) => {
    if (typeof value === 'string') return charactersOf(value, budget).length
    return value instanceof Map ? value.size : asList(value).length
  }),
  list: (args) => args,
  lookup: ([map = null, key = null, fallback]) => {
    if (map instanceof Unknown || key instanceof Unknown) return firstUnknown([key, map]) ?? null
    const found = asMap(map).get(asString(key))
    if (found !== undefined) return found
    return fallback === undefined ? fail('The key is not in the map, and there is no default.') : fallback
  },
  map: (args) =>
    pairUp(
      args.filter((_, index) => index % 2 === 0),
      args.filter((_, index) => index % 2 === 1),
    ),
  merge: shallow((args, budget) => {
    const maps = args.filter((arg) => arg !== null).map(asMap)
    for (const map of maps) budget.spend(map.size)
    return new Map(maps.flatMap((map) => [...map]))
  }),
  nonsensitive: ([value = null]) => value,
  one: shallow(([list]) => (asList(list).length > 1 ? fail('The list has several items.') : (asList(list)[0] ?? null))),
  reverse: shallow(([list]) => asList(list).toReversed()),
  sensitive: ([value = null]) => value,
  slice: shallow(([list, start, end]) => {
    const [items, from, to] = [asList(list), asInteger(start), asInteger(end)]
    return from >= 0 && from <= to && to <= items.length ? items.slice(from, to) : fail('The range is not in the list.')
  }),
  tolist: shallow(([list]) => (list === null ? null : [...unify(asList(list))])),
  tomap: shallow(([map]) => (map === null ? null : pairUp([...asMap(map).keys()], unify([...asMap(map).values()])))),
  values: shallow(([map]) => entriesOf(asMap(map)).map(([, item]) => item)),
  zipmap: shallow(([keys, items]) => pairUp(asList(keys), asList(items))),
}
