import { isUtf8 } from 'node:buffer'
import { createHash } from 'node:crypto'
import { ReadError } from '@/lib/formats/source'
import { parseYaml } from '@/lib/formats/yaml/parse'
import type { Budget } from '../budget'
import { valueFrom } from '../convert'
import { asList, asString, entriesOf, fail, isSequence, type Value } from '../value'
import type { FunctionTable } from './table'

const hex = (character: string, digits: number): string => character.charCodeAt(0).toString(16).padStart(digits, '0')

/** As Go writes it: sorted keys, and HTML's characters escaped. */
export function toJson(value: Value): string {
  if (isSequence(value)) return `[${asList(value).map(toJson)}]`
  if (value instanceof Map) return `{${entriesOf(value).map(([key, item]) => `${toJson(key)}:${toJson(item)}`)}}`
  if (typeof value === 'number') return asString(value)
  return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, (character) => `\\u${hex(character, 4)}`)
}

function decode(text: string, budget: Budget): Value {
  budget.spend(text.length * 5)
  try {
    const [document] = parseYaml({ path: '', text })
    return document ? valueFrom(document) : null
  } catch (error) {
    if (error instanceof ReadError) fail('The text cannot be decoded.')
    throw error
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

const digest =
  (algorithm: string, encoding: 'hex' | 'base64' = 'hex') =>
  ([text]: Value[]): string =>
    createHash(algorithm).update(asString(text)).digest(encoding)

export const encodingFunctions: FunctionTable = {
  base64decode: ([text]) => {
    const bytes = Buffer.from(asString(text), 'base64')
    const isExact = bytes.toString('base64') === asString(text).replace(/[\r\n]/g, '')
    return isExact && isUtf8(bytes) ? bytes.toString() : fail('This is not text in base64.')
  },
  base64encode: ([text]) => Buffer.from(asString(text)).toString('base64'),
  base64sha256: digest('sha256', 'base64'),
  jsondecode: ([text], budget) => (isJson(asString(text)) ? decode(asString(text), budget) : fail('This is not JSON.')),
  jsonencode: ([value = null]) => toJson(value),
  md5: digest('md5'),
  sha1: digest('sha1'),
  sha256: digest('sha256'),
  sha512: digest('sha512'),
  urlencode: ([text]) =>
    new URLSearchParams({ '': asString(text) }).toString().slice(1).replaceAll('*', '%2A').replaceAll('%7E', '~'),
  yamldecode: ([text], budget) => decode(asString(text), budget),
}
