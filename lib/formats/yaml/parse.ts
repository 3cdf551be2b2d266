import { Composer, type CST, isAlias, isMap, isSeq, Lexer, LineCounter, type ParsedNode, Parser } from 'yaml'
import { count } from '@/lib/core/words'
import { LIMITS } from '../limits'
import { objectOf, type Place, ReadError, type Source, type SourceFile, tooDeep } from '../source'

type Locate = (offset: number) => Place

/** The documents of a YAML or JSON text, without the empty ones. */
export function parseYaml({ path, text }: SourceFile): Source[] {
  const lines = new LineCounter()
  const locate: Locate = (offset) => ({ file: path, line: lines.linePos(offset).line })
  const convert = converter(locate)
  // The library's own check of keys takes quadratic time, so `converter` makes it.
  const composer = new Composer({ uniqueKeys: false, resolveKnownTags: false, schema: 'core' })
  return [...composer.compose(tokensOf(text, lines, locate))].flatMap(({ errors: [error], contents }) => {
    if (error) throw new ReadError(`This is not valid YAML or JSON. ${error.message}.`, locate(error.pos[0]))
    const document = contents && convert(contents)
    return document && !(document.type === 'scalar' && document.value === null) ? [document] : []
  })
}

/** Drives the parser by hand, to refuse what is too deep or too large before anything is built from it. */
function* tokensOf(text: string, lines: LineCounter, locate: Locate): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine)
  const tooMany = (what: string): ReadError => new ReadError(`More than ${what} in one file.`, locate(parser.offset))
  let [documents, values] = [0, 0]
  lines.addNewLine(0)
  for (const lexeme of new Lexer().lex(text)) {
    if (lexeme === '---' && ++documents > LIMITS.documents) throw tooMany(count(LIMITS.documents, 'document'))
    if (/^[,:-]$/.test(lexeme) && ++values > LIMITS.values) throw tooMany(count(LIMITS.values, 'value'))
    yield* parser.next(lexeme)
    if (parser.stack.length > LIMITS.depth + 2) throw tooDeep(locate(parser.offset))
  }
  yield* parser.end()
}

function converter(locate: Locate): (node: ParsedNode) => Source {
  const anchors = new Map<string, { source: Source; size: number; height: number }>()
  let [values, aliases, deepest] = [0, 0, 0]

  function convert(node: ParsedNode | null, at: Place, depth: number): Source {
    if (node === null) return { type: 'scalar', value: null, at }
    if (isAlias(node)) return expand(node.source, at, depth)
    const [valuesBefore, deepestBefore] = [values++, deepest]
    deepest = depth
    const source = build(node, at, depth)
    if (node.anchor) anchors.set(node.anchor, { source, size: values - valuesBefore, height: deepest - depth })
    deepest = Math.max(deepest, deepestBefore)
    return source
  }

  function expand(name: string, at: Place, depth: number): Source {
    const target = anchors.get(name)
    if (!target) throw new ReadError('This alias names no anchor above it. Put text that starts with * in quotes.', at)
    values += target.size
    deepest = Math.max(deepest, depth + target.height)
    if (deepest > LIMITS.depth) throw tooDeep(at)
    if (++aliases > LIMITS.aliases) throw new ReadError(`More than ${count(LIMITS.aliases, 'alias', 'aliases')}.`, at)
    if (values > LIMITS.values) throw new ReadError(`Aliases expand to more than ${count(LIMITS.values, 'value')}.`, at)
    return { ...target.source, at }
  }

  function build(node: Exclude<ParsedNode, { source: string; resolve: unknown }>, at: Place, depth: number): Source {
    if (isSeq<ParsedNode>(node)) {
      return { type: 'list', items: node.items.map((item) => convert(item, locate(item.range[0]), depth + 1)), at }
    }
    if (!isMap<ParsedNode, ParsedNode | null>(node)) {
      // A field may want text, and 1.30 or 010 would not survive as a number. `normalise` reads numbers from text.
      const isExact =
        typeof node.value !== 'number' || (Number.isSafeInteger(node.value) && `${node.value}` === node.source)
      const value = isExact ? (node.value as string | number | boolean | null) : node.source
      if (typeof value === 'string') values += value.length >> 6
      return { type: 'scalar', value, numeric: !isExact, at }
    }
    const entries = new Map<string, Source>()
    const merged: Source[] = []
    for (const pair of node.items) {
      const place = locate(pair.key.range[0])
      const key = convert(pair.key, place, depth + 1)
      if (key.type !== 'scalar') throw new ReadError('A key must be plain text. Is this a template?', place)
      const [name, value] = [String(key.value), convert(pair.value, place, depth + 1)]
      const earlier = entries.get(name)
      if (earlier) throw new ReadError(`${JSON.stringify(name)} is also given on line ${earlier.at.line}.`, place)
      if (name === '<<' && value.type !== 'scalar') merged.push(...(value.type === 'list' ? value.items : [value]))
      else entries.set(name, value)
    }
    const inherited = merged.reverse().flatMap((item) => (item.type === 'object' ? [...item.entries] : []))
    return objectOf([...inherited, ...entries], at)
  }

  return (node) => convert(node, locate(node.range[0]), 0)
}
