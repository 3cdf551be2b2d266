import type { Node } from 'web-tree-sitter'
import { type Place, ReadError } from '../source'
import type { Expression } from './syntax'
import { childrenOf, deeper, nth, ofType, placeOf, unclosedString, type Walk } from './tree'

type Convert = (node: Node, walk: Walk) => Expression

/** Plain text, or a `${…}` or `%{…}`. */
type Piece = string | Node

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' }

/** The grammar drops a template's spaces, so the text is taken from between its marks. */
export function templateOf(node: Node, walk: Walk, convert: Convert): Expression {
  const at = placeOf(node, walk)
  const { text } = walk.file
  const isHeredoc = node.type === 'heredoc_template'
  const start = isHeredoc ? text.indexOf('\n', node.startIndex) + 1 : text.indexOf('"', node.startIndex) + 1
  const end = isHeredoc ? text.lastIndexOf('\n', node.endIndex - 1) + 1 : node.endIndex - 1
  const plain = (from: number, to: number): string[] =>
    isHeredoc ? text.slice(from, to).split(/(?<=\n)/) : [quotedText(text.slice(from, to), at)]

  let position = start
  const pieces = (node.type === 'string_lit' ? [] : marksIn(node, walk)).flatMap((mark): Piece[] => {
    const before = plain(position, mark.startIndex)
    position = mark.endIndex
    return [...before, mark]
  })
  const written = pieces.concat(plain(position, end)).filter((piece) => piece !== '')
  const stripped = strip(written.map((piece) => (isHeredoc && typeof piece === 'string' ? unmark(piece) : piece)))
  const isIndented = isHeredoc && node.firstChild?.text === '<<-'
  const parts = partsOf((isIndented ? dedent(stripped) : stripped).reverse(), at, (child) => convert(child, walk))
  const [only] = parts
  // "${x}" is x itself, whatever its type.
  const isSingle = written.length === 1 && only !== undefined
  if (isSingle && only.type === 'name') return { type: 'traversal', target: only, steps: [], at }
  return isSingle ? only : { type: 'template', parts, at }
}

function marksIn(node: Node, walk: Walk): Node[] {
  return node.children.flatMap((child) => {
    // The grammar finds an interpolation in $$${x}, where Terraform sees an escape.
    if (child.type === 'template_interpolation' && walk.file.text[child.startIndex - 1] === '$') return []
    if (child.type === 'template_interpolation' || /^template_(if|else|for)_/.test(child.type)) return [child]
    if (child.type === 'template_directive') return marksIn(nth(childrenOf(child), 0), deeper(child, walk))
    return []
  })
}

const unmark = (text: string): string => text.replace(/([$%])\1\{/g, '$1{')

function quotedText(text: string, at: Place): string {
  if (text.includes('\n')) throw unclosedString(at)
  return unmark(text).replace(/\\(u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/g, (_whole, code: string) => {
    const point = Number.parseInt(code.slice(1), 16)
    const character = point <= 0x10ffff ? String.fromCodePoint(point) : ESCAPES[code]
    if (character === undefined)
      throw new ReadError('This string has an unknown escape. Write \\\\ for a backslash.', at)
    return character
  })
}

/** `~` removes the white space on its side. */
function strip(pieces: Piece[]): Piece[] {
  const hasMarker = (piece: Piece | undefined, position: number): boolean =>
    typeof piece === 'object' && childrenOf(piece).at(position)?.type === 'strip_marker'
  return pieces.map((piece, index) => {
    if (typeof piece !== 'string') return piece
    const text = hasMarker(pieces[index - 1], -2) ? piece.trimStart() : piece
    return hasMarker(pieces[index + 1], 1) ? text.trimEnd() : text
  })
}

/** `<<-` removes the indentation that all lines share. Blank lines do not count, and keep theirs. */
function dedent(pieces: Piece[]): Piece[] {
  const indents = pieces.map((piece, index) => {
    const previous = pieces[index - 1] ?? '\n'
    if (typeof previous !== 'string' || !previous.endsWith('\n')) return undefined
    if (typeof piece !== 'string') return 0
    return piece.trim() === '' && piece.endsWith('\n') ? undefined : piece.length - piece.trimStart().length
  })
  const shared = indents.reduce((least: number, indent) => Math.min(least, indent ?? least), Infinity)
  return pieces.map((piece, index) =>
    typeof piece === 'string' && indents[index] !== undefined ? piece.slice(shared) : piece,
  )
}

/** Takes pieces off the stack up to the end of the enclosing directive, which it leaves there. */
function partsOf(stack: Piece[], at: Place, convert: (node: Node) => Expression): Expression[] {
  const section = (): Expression => ({ type: 'template', parts: partsOf(stack, at, convert), at })
  const parts: Expression[] = []
  for (let piece = stack.at(-1); piece !== undefined; piece = stack.at(-1)) {
    if (typeof piece === 'object' && /_(end|else_intro)$/.test(piece.type)) break
    stack.pop()
    if (typeof piece === 'string') {
      parts.push({ type: 'literal', value: piece, at })
      continue
    }
    const [inner] = ofType(piece.children, 'expression')
    if (!inner) throw new ReadError('This string has an interpolation with nothing in it.', at)
    const subject = convert(inner)
    if (piece.type === 'template_interpolation') {
      parts.push(subject)
    } else if (piece.type === 'template_if_intro') {
      const yes = section()
      const hasElse = (stack.pop() as Node).type === 'template_else_intro'
      const no: Expression = hasElse ? section() : { type: 'literal', value: '', at }
      if (hasElse) stack.pop()
      parts.push({ type: 'conditional', condition: subject, yes, no, at })
    } else {
      const names = ofType(piece.children, 'identifier')
      const loop = { keyName: names.at(-2)?.text, valueName: nth(names, -1).text, collection: subject }
      parts.push({ type: 'joined', list: { type: 'for', ...loop, value: section(), grouped: false, at }, at })
      stack.pop()
    }
  }
  return parts
}
