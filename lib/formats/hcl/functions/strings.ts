import { posix } from 'node:path'
import type { Budget } from '../budget'
import { asInteger, asList, asString, fail } from '../value'
import type { FunctionTable } from './table'

const graphemes = new Intl.Segmenter()

/** Terraform counts what a reader would call characters. */
export function charactersOf(text: string, budget: Budget): string[] {
  budget.spend(text.length)
  if (/^[ -~\n\t]*$/.test(text)) return [...text]
  // Segmenting takes time by the square of the length.
  budget.spend(text.length ** 2 / 1000)
  return Array.from(graphemes.segment(text), ({ segment }) => segment)
}

function trimEnds(text: string, isUnwanted: (character: string) => boolean, start = true): string {
  const characters = [...text]
  const isKept = (character: string): boolean => !isUnwanted(character)
  return characters.slice(start ? characters.findIndex(isKept) : 0, characters.findLastIndex(isKept) + 1).join('')
}

export const stringFunctions: FunctionTable = {
  basename: ([path]) => posix.basename(asString(path)),
  chomp: ([text]) => trimEnds(asString(text), (character) => '\r\n'.includes(character), false),
  dirname: ([path]) => posix.dirname(asString(path)),
  endswith: ([text, suffix]) => asString(text).endsWith(asString(suffix)),
  indent: ([width, text], budget) => {
    const lines = asString(text).split('\n')
    budget.spendOnText(lines.length * (asInteger(width) < 0 ? fail('The width is negative.') : asInteger(width)))
    return lines.join(`\n${' '.repeat(asInteger(width))}`)
  },
  join: ([separator, ...lists], budget) => {
    const items = (lists.length > 0 ? lists : fail('It needs a list.')).flatMap(asList).map(asString)
    budget.spendOnText(items.length * asString(separator).length)
    return items.join(asString(separator))
  },
  lower: ([text]) => asString(text).toLowerCase(),
  split: ([separator, text]) => (separator === '' ? [...asString(text)] : asString(text).split(asString(separator))),
  startswith: ([text, prefix]) => asString(text).startsWith(asString(prefix)),
  strcontains: ([text, part]) => asString(text).includes(asString(part)),
  strrev: ([text], budget) => charactersOf(asString(text), budget).reverse().join(''),
  substr: ([text, offset, length], budget) => {
    const rest = charactersOf(asString(text), budget).slice(asInteger(offset))
    return (asInteger(length) < 0 ? rest : rest.slice(0, asInteger(length))).join('')
  },
  title: ([text]) => asString(text).replace(/(?<![\p{L}\p{N}_])\p{L}/gu, (letter) => letter.toUpperCase()),
  tostring: ([value]) => (value === null ? null : asString(value)),
  trim: ([text, cut]) => {
    const unwanted = new Set(asString(cut))
    return trimEnds(asString(text), (character) => unwanted.has(character))
  },
  trimprefix: ([text, prefix]) => {
    const [whole, part] = [asString(text), asString(prefix)]
    return whole.startsWith(part) ? whole.slice(part.length) : whole
  },
  trimspace: ([text]) => asString(text).trim(),
  trimsuffix: ([text, suffix]) => {
    const [whole, part] = [asString(text), asString(suffix)]
    return whole.endsWith(part) ? whole.slice(0, whole.length - part.length) : whole
  },
  upper: ([text]) => asString(text).toUpperCase(),
}
