import { isObject, type Json, type JsonObject, joinPath, type Spec } from './json'
import { errorAt, type Problem, questionAt } from './problem'
import type { BlockShape, Shape } from './shape'
import { didYouMean } from './words'

/** What a user asks for. An omitted field keeps its value; `null`, `""` or an empty collection clears it. */
export type Patch = Spec

const DECIMAL = /^[-+]?\d+(\.\d+)?$/
const PLACEHOLDER = /^<[^<>\n]{1,200}>$/

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value)

/** What to say of a key that is none of a block's fields. `path` is the block's. */
export type UnknownKey = (block: BlockShape, key: string, path: string) => Problem

type Report = { problems: Problem[]; unknownKey: UnknownKey }

/**
 * Reads input as people write it: quoted numbers become real ones, and a one-item list becomes its block.
 * A value that cannot be read is reported and left out.
 */
export function normalise(
  shape: BlockShape,
  input: unknown,
  unknownKey: UnknownKey = noSuchArgument,
): { patch: Patch; problems: Problem[] } {
  const problems: Problem[] = []
  const patch = read(shape, (input ?? {}) as Json, '', { problems, unknownKey })
  return { patch: isObject(patch) ? patch : {}, problems }
}

function read(shape: Shape, given: Json, path: string, report: Report): Json | undefined {
  const { problems } = report
  if (given === null) return null
  const refuse = (message: string): undefined => void problems.push(errorAt(path, message))
  if (typeof given === 'string' && !isStorable(given)) return refuse('Holds a NUL or a broken character.')
  if (typeof given === 'string' && !shape.secret && PLACEHOLDER.test(given)) {
    problems.push(questionAt(path, `${given} is a placeholder. What should it be?`))
    return shape.type === 'string' ? given : undefined
  }
  const value = shape.accept ? shape.accept(given) : given
  const found = (): string => (shape.secret ? '' : `, not ${sketch(value)}`)

  switch (shape.type) {
    case 'string':
      if (typeof value === 'string') return shape.secret || shape.multiline || shape.key === '*' ? value : value.trim()
      // 1.30 would arrive as 1.3, so a fraction cannot stand for text.
      if (typeof value === 'boolean' || Number.isSafeInteger(value)) return String(value)
      return refuse(typeof value === 'number' ? 'Must be text: put it in quotes.' : `Must be text${found()}.`)
    case 'number':
      if (typeof value === 'number') return value
      if (value === '') return null
      if (typeof value === 'string' && DECIMAL.test(value.trim())) return Number(value)
      return refuse(`Must be a number${shape.unit ? ` (${shape.unit})` : ''}${found()}.`)
    case 'boolean':
      if (typeof value === 'boolean') return value
      if (typeof value === 'string' && /^(true|false)$/i.test(value)) return value.toLowerCase() === 'true'
      return refuse(`Must be true or false${found()}.`)
    case 'list':
      if (!Array.isArray(value) && !(isObject(value) && shape.item.type === 'block')) {
        return refuse(`Must be a list${found()}.`)
      }
      return [value].flat().map((item, index) => read(shape.item, item, joinPath(path, index), report) ?? null)
    case 'map':
      if (!isObject(value)) return refuse(`Must be a set of keys with values${found()}.`)
      return readEntries(value, path, report, (key) => {
        if (key !== '__proto__' && isStorable(key)) return shape.item
        return refuse(`${JSON.stringify(key)} cannot be a key.`)
      })
    case 'block': {
      if (Array.isArray(value) && value.length > 1) return refuse(`Takes one block, not ${value.length}.`)
      const block = Array.isArray(value) ? value[0] : value
      if (block === undefined) return shape.toggle ? null : {}
      if (!isObject(block)) return refuse(`Must be a block of fields${found()}.`)
      return readEntries(block, path, report, (key) => {
        return shape.fields.find((item) => item.key === key) ?? void problems.push(report.unknownKey(shape, key, path))
      })
    }
  }
}

function noSuchArgument(block: BlockShape, key: string, path: string): Problem {
  const hint = didYouMean(
    key,
    block.fields.map((item) => item.key),
  )
  return errorAt(joinPath(path, key), `There is no argument ${sketch(key)}.${hint}`)
}

function readEntries(
  object: JsonObject,
  path: string,
  report: Report,
  shapeFor: (key: string) => Shape | undefined,
): JsonObject {
  const result: JsonObject = {}
  for (const [key, item] of Object.entries(object)) {
    if (item === undefined) continue
    const shape = shapeFor(key)
    const value = shape && read(shape, item, joinPath(path, key), report)
    if (value !== undefined) result[key] = value
  }
  return result
}

/** PostgreSQL stores neither NUL nor half a surrogate pair. */
export function isStorable(value: string): boolean {
  return !value.includes('\0') && value.isWellFormed()
}

function sketch(value: Json): string {
  if (Array.isArray(value)) return 'a list'
  if (isObject(value)) return 'a block'
  return JSON.stringify(typeof value === 'string' && value.length > 60 ? `${value.slice(0, 60)}…` : value)
}
