import { LineCounter } from 'yaml'
import type { CommandMapping, Flag } from '@/lib/core/formats'
import { isObject, type Json, joinPath, type Spec, withValueAt } from '@/lib/core/json'
import type { Kind } from '@/lib/core/kind'
import { didYouMean } from '@/lib/core/words'
import { kinds } from '@/lib/providers/specs'
import type { Findings, PlacedProblem } from '../found'
import { LIMITS } from '../limits'
import { type Doubt, LimitError, objectOf, type Place, type Source, type SourceFile } from '../source'
import { BLANK, type Shell, splitCommand, type Word } from './words'

const COMMANDS = kinds.flatMap((kind) => {
  const mapping = kind.formats?.yc
  if (!mapping) return []
  // Global flags and line breaks may come between the words.
  const words = mapping.words.map((spellings) => `(?:${spellings.join('|')})`)
  return [
    {
      kind,
      mapping,
      pattern: new RegExp(
        `(?<![\\w"'-]|(?:^|[^=])\`)${words.join('\\s(?:[^\\n;&|]|\\\\\\n){0,200}?(?<=\\s)')}(?![\\w-])`,
        'g',
      ),
    },
  ]
})

export const holdsCommands = (text: string): boolean => COMMANDS.some(({ pattern }) => text.search(pattern) >= 0)

const ASSIGNMENT = /(?<![^\s;])(?:([A-Za-z_]\w{0,99})\+?=|(?:for|read(?: -r)?) ([A-Za-z_]\w{0,99}))/g

/** Finds the commands in a script or in prose. Nothing is run. */
export function readCommands(file: SourceFile, given: Record<string, string>, findings: Findings): void {
  const { path, text } = file
  const lines = new LineCounter()
  for (let start = 0; start > 0 || lines.lineStarts.length === 0; start = text.indexOf('\n', start) + 1)
    lines.addNewLine(start)
  const placeAt = (offset: number): Place => ({ file: path, line: lines.linePos(offset).line })
  const before = (offset: number): string =>
    text.slice(Math.max(offset - lines.linePos(offset).col + 1, offset - 500), offset)
  const isInert = (offset: number): boolean => /(^|\s)#|\b(echo|printf)\b[^;&|(]*$/.test(before(offset))

  const values = new Map<string, string | Doubt>()
  let expanded = 0
  const shell: Shell = {
    doubts: [],
    variable(name) {
      const value = Object.hasOwn(given, name) ? given[name] : values.get(name)
      expanded += typeof value === 'string' ? value.length : 0
      if (expanded > LIMITS.fileSize) throw new LimitError("The script's variables expand to too much text.")
      return value ?? { severity: 'question', message: `What is the value of $${name}?`, variable: name }
    },
  }

  const events = [
    ...[...text.matchAll(ASSIGNMENT)].map((match) => ({ match, command: undefined })),
    ...COMMANDS.flatMap((command) => [...text.matchAll(command.pattern)].map((match) => ({ match, command }))),
  ].sort((a, b) => a.match.index - b.match.index)
  let done = 0
  for (const { match, command } of events.slice(0, events.findLastIndex((event) => event.command) + 1)) {
    if (match.index < done || isInert(match.index)) continue
    if (command) {
      const { words, end } = splitCommand(text, match.index, shell, placeAt(match.index))
      readCommand(words, command, { shell, placeAt, findings })
      done = end
      continue
    }
    const name = match[1] ?? match[2] ?? ''
    // One that is indented or follows another command may be in a branch or a loop, so its value is asked for.
    const isPlain = match[0] === `${name}=` && /^(\$ )?((export|readonly) )?$/.test(before(match.index))
    const line = isPlain ? text.slice(match.index, lines.lineStarts[lines.linePos(match.index).line]) : ''
    const value = assignedBy(line, shell, placeAt(match.index))
    if (value === undefined || BLANK.test(value)) values.delete(name)
    else values.set(name, value)
  }
}

function assignedBy(line: string, shell: Shell, at: Place): string | undefined {
  // A value that goes on in another line is not followed.
  if (/\$\(|`|\\$/m.test(line) || line.split('"').length % 2 === 0 || line.split("'").length % 2 === 0) return undefined
  const [word, other] = splitCommand(line, 0, shell, at).words
  return other ? undefined : word?.text.slice(word.text.indexOf('=') + 1)
}

interface Script {
  shell: Shell
  placeAt(offset: number): Place
  findings: Findings
}

function readCommand(words: Word[], { kind, mapping }: { kind: Kind; mapping: CommandMapping }, script: Script): void {
  const at = script.placeAt(words[0]?.start ?? 0)
  if (words.length > LIMITS.words) throw new LimitError(`A command has more than ${LIMITS.words} words.`)
  if (words.length <= mapping.words.length || words.some(({ text }) => text === '--help')) return
  const problems: PlacedProblem[] = []
  const places = new Map<string, Place>()
  const positional: Word[] = []
  let spec: Spec = {}
  let name: Word | undefined

  for (let word = words.shift(); word; word = words.shift()) {
    const [, flagName, attached] = /^--?([\w-]+)(?:=(.*))?$/s.exec(word.text) ?? []
    if (flagName === undefined) {
      positional.push(word)
      continue
    }
    const place = script.placeAt(word.start)
    const report = (severity: 'warning' | 'error', message: string): void =>
      void problems.push({ severity, path: '', message: `--${flagName} ${message}`, at: place })
    const takesNext = attached === undefined && !mapping.switches.includes(flagName) && !words[0]?.text.startsWith('--')
    const flag: Flag = { name: flagName, value: takesNext ? words.shift()?.text : attached }
    if (flagName !== 'name' && !mapping.flags.includes(flagName)) {
      const reason = Object.hasOwn(mapping.unused, flagName) && mapping.unused[flagName]
      report(
        'warning',
        `is not imported: ${reason || `Nodeyard knows no such flag.${didYouMean(flagName, mapping.flags)}`}`,
      )
    } else if (flag.value === undefined && !mapping.switches.includes(flagName)) report('error', 'needs a value.')
    else if (flagName === 'name') name = { ...word, text: flag.value ?? '' }
    else {
      for (const { path, value, warnings = [] } of mapping.read(spec, flag)) {
        spec = withValueAt(spec, path, value)
        places.set(Array.isArray(value) && places.has(path) ? joinPath(path, value.length - 1) : path, place)
        for (const warning of warnings) report('warning', warning)
      }
    }
  }

  const extra = positional.slice(mapping.words.length)
  name ??= extra.shift()
  for (const word of extra)
    problems.push({ ...strayWord(word, script.shell), path: '', at: script.placeAt(word.start) })
  const convert = (value: Json, path: string, outer: Place): Source => {
    const place = places.get(path) ?? outer
    const child = (key: string | number, item: Json | undefined): Source =>
      convert(item ?? null, joinPath(path, key), place)
    const blank = BLANK.exec(typeof value === 'string' ? value : isObject(value) ? Object.keys(value).join() : '')
    const doubt = blank && script.shell.doubts[Number(blank[1])]
    if (doubt) return { type: 'unknown', doubt, at: place }
    if (Array.isArray(value)) return { type: 'list', items: value.map((item, index) => child(index, item)), at: place }
    if (!isObject(value)) return { type: 'scalar', value, at: place }
    return objectOf(
      Object.entries(value).map(([key, item]) => [key, child(key, item)]),
      place,
    )
  }
  script.findings.add({
    kind,
    at,
    label: mapping.words[0]?.[0] ?? '',
    name: name && convert(name.text, '$name', script.placeAt(name.start)),
    arguments: convert(spec, '', at),
    dialect: { review: mapping.review },
    problems,
  })
}

function strayWord({ text }: Word, shell: Shell): Doubt {
  const doubt = shell.doubts[Number(BLANK.exec(text)?.[1])]
  if (doubt) return { severity: 'error', message: 'A variable or a command stands for flags here. Write them out.' }
  return { severity: 'error', message: 'A word here belongs to no flag. Check the quotes, dashes and spaces.' }
}
