import type { Effect } from '@/lib/core/field'
import type { Kind } from '@/lib/core/kind'
import { type Shape, shapeOf } from '@/lib/core/shape'
import { listWords } from '@/lib/core/words'
import { kinds, providerOf } from '@/lib/providers/specs'

const EFFECTS: Record<Effect, [word: string, meaning: string]> = {
  'in-place': ['in place', 'Applied to what is running, or to nodes made later where the text says so'],
  restart: ['restart', 'Machines are restarted'],
  roll: ['rolls nodes', 'Nodes are replaced or restarted a few at a time'],
  replace: ['replaces', 'What exists is destroyed and made anew, after its name has been typed'],
  refused: ['fixed', 'Set when creating, and never after'],
}

const code = (value: unknown): string => `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``
const prose = (text: string): string => text.replace(/[<*]/g, '\\$&')
const row = (cells: string[]): string =>
  `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replace(/\s+/g, ' ').trim()).join(' | ')} |`
const table = (head: string[], rows: string[][]): string =>
  [row(head), row(head.map(() => '---')), ...rows.map(row)].join('\n')

function typeOf(shape: Shape): string {
  switch (shape.type) {
    case 'string':
      return shape.values ? listWords(shape.values.map(code), 'or', 50) : shape.secret ? 'secret text' : 'text'
    case 'number': {
      const { min, max, integer, unit } = shape
      const range =
        min === undefined
          ? max === undefined
            ? ''
            : `up to ${max}`
          : `${min} ${max === undefined ? 'or more' : `to ${max}`}`
      return [integer ? 'integer' : 'number', range].filter(Boolean).join(', ') + (unit ? ` (${unit})` : '')
    }
    case 'boolean':
      return 'boolean'
    case 'block':
      return 'block'
    default:
      return `${shape.type} of ${shape.item.type === 'block' ? 'blocks' : typeOf(shape.item)}`
  }
}

/** Every argument. A block that is only a container has no row of its own. */
function argumentsOf(shape: Shape, isInList = false): { shape: Shape; isInList: boolean }[] {
  const own = shape.key === '*' || (shape.type === 'block' && !shape.toggle) ? [] : [{ shape, isInList }]
  if (shape.type === 'block') return [...own, ...shape.fields.flatMap((field) => argumentsOf(field, isInList))]
  return shape.type === 'list' ? [...own, ...argumentsOf(shape.item, true)] : own
}

function effectOf(kind: Kind, shape: Shape): Effect {
  return shape.effect === 'replace' && typeof kind.replacement === 'object' ? 'refused' : shape.effect
}

function argumentRow(kind: Kind, shape: Shape, isInList: boolean): string[] {
  const isNested = shape.path.includes('.')
  const notes = [
    shape.required && (isNested ? `Required in ${isInList ? 'each entry' : 'its block'}.` : 'Required.'),
    shape.local && 'Kept by Nodeyard, and not sent.',
    !shape.local && !shape.secret && shape.writeOnly && 'Not read back, so it cannot drift.',
    shape.encoding && 'Base64 in a file.',
  ]
  return [
    code(shape.path.replaceAll('.*', '[]')),
    typeOf(shape),
    shape.default === undefined ? '' : code(shape.default),
    EFFECTS[effectOf(kind, shape)][0],
    [`**${prose(shape.label)}.**`, prose(shape.help), ...notes].filter(Boolean).join(' '),
  ]
}

function referencePage(kind: Kind): string {
  const all = argumentsOf(shapeOf(kind.schema))
  const groups = [...new Set([undefined, ...kind.groups, ...all.map(({ shape }) => shape.group)])]
  const sections = groups.flatMap((group) => {
    const rows = all
      .filter(({ shape }) => shape.group === group)
      .map((item) => argumentRow(kind, item.shape, item.isInList))
    return rows.length === 0
      ? []
      : [`## ${group ?? 'General'}`, table(['Argument', 'Type', 'Default', 'Change', 'Meaning'], rows)]
  })
  const used = Object.entries(EFFECTS).filter(([effect]) => all.some(({ shape }) => effectOf(kind, shape) === effect))
  const verbs = (kind.verbs ?? []).map(({ id, target, role, help }) => [code(id), target, role, prose(help)])
  return `${[
    `# ${code(kind.id)}`,
    '<!-- Generated from the schema by `npm run docs`. -->',
    `${prose(kind.help)} Provider: ${providerOf(kind.provider).label}. Example: [examples/${kind.id}.yaml](../../examples/${kind.id}.yaml).`,
    'These are the arguments of `spec`. A default applies only when creating. For a resource that exists, an omitted argument\nkeeps its value, and `null` or an empty collection clears it.',
    table(
      ['Change', 'What changing the argument does'],
      used.map(([, words]) => words),
    ),
    ...(kind.effectOf ? ['For some arguments this depends on the values. The plan shows what will happen.'] : []),
    ...sections,
    ...(verbs.length > 0 ? ['## Actions', table(['Verb', 'Acts on', 'Least role', 'Meaning'], verbs)] : []),
  ].join('\n\n')}\n`
}

/** The files of docs/reference, by name. */
export function referencePages(): Record<string, string> {
  const index = kinds.map(({ id, provider, help }) => [
    `[${code(id)}](${id}.md)`,
    providerOf(provider).label,
    prose(help),
  ])
  return {
    'README.md': `# Arguments by kind\n\n<!-- Generated by \`npm run docs\`. -->\n\n${table(['Kind', 'Provider', 'What it is'], index)}\n`,
    ...Object.fromEntries(kinds.map((kind) => [`${kind.id}.md`, referencePage(kind)])),
  }
}
