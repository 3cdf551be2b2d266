import type { HclParser } from '../hcl/parser'
import type { Body } from '../hcl/syntax'
import { ReadError, type SourceFile } from '../source'
import { parseJsonSyntax } from './json-syntax'
import { RESOURCE_TYPES } from './resource'

/** A block that opens and closes in the first column, with only indented lines between. */
const PLAIN_BLOCK = /^(?:resource|data|output|provider|terraform)\b[^\n]*\{[ \t]*\n(?:(?:[ \t#][^\n]*)?\n){0,5000}\}/gm

/** A file that does not parse gets a second try without the blocks that an import can do without. */
export function parseFile(file: SourceFile, parser: HclParser): Body {
  if (file.path.endsWith('.json')) return parseJsonSyntax(file, parser)
  try {
    return parser.file(file)
  } catch (error) {
    const isNeeded = (block: string): boolean =>
      RESOURCE_TYPES.some((type) => block.includes(type) && block.includes('resource'))
    const text = file.text.replace(PLAIN_BLOCK, (block) => (isNeeded(block) ? block : block.replace(/.+/g, '')))
    if (!(error instanceof ReadError) || text === file.text) throw error
    return parser.file({ ...file, text })
  }
}
