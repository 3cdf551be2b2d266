import type { Node } from 'web-tree-sitter'
import { LIMITS } from '../limits'
import { type Place, ReadError, type SourceFile, tooDeep } from '../source'

/** Where a walk of the syntax tree stands. */
export interface Walk {
  file: SourceFile
  depth: number
  /** The line for everything in the tree, when it was parsed from a string inside another file. */
  line?: number
}

export function placeOf(node: Node, { file, line }: Walk): Place {
  return { file: file.path, line: line ?? node.startPosition.row + 1 }
}

export function deeper(node: Node, walk: Walk): Walk {
  if (walk.depth >= LIMITS.depth) throw tooDeep(placeOf(node, walk))
  return { ...walk, depth: walk.depth + 1 }
}

export function childrenOf(node: Node): Node[] {
  return node.children.filter((child) => child.type !== 'comment')
}

/** For a child that the grammar promises. */
export function nth(nodes: Node[], index: number): Node {
  const node = nodes.at(index)
  if (!node) throw new Error('The HCL grammar gave a tree of an unexpected form.')
  return node
}

export const ofType = (nodes: Node[], type: string): Node[] => nodes.filter((node) => node.type === type)

export const unclosedString = (at: Place): ReadError =>
  new ReadError('This string has no closing quote on its line.', at)

/** The first fault under a node. It never quotes the text, which may be a password. */
export function syntaxError(root: Node, walk: Walk): ReadError {
  const open = root.descendantsOfType('string_lit').find((string) => string.text.includes('\n'))
  if (open) return unclosedString(placeOf(open, walk))
  let node = root
  for (let next: Node | undefined = root; next; next = next.children.find((child) => child.hasError)) node = next
  // The parser gathers what it had read before the fault into the error, so the fault is after the last sound part.
  const start = node.children.findLast((child) => child.type === 'attribute' || child.type === 'block')?.nextSibling
  const cause = node.isMissing ? 'A closing brace, bracket or quote is missing' : 'Check its braces, quotes and = signs'
  return new ReadError(`This is not valid Terraform from about here. ${cause}.`, placeOf(start ?? node, walk))
}
