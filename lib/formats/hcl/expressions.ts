import type { Node } from 'web-tree-sitter'
import type { Place } from '../source'
import type { Expression, Step } from './syntax'
import { templateOf } from './templates'
import { childrenOf, deeper, nth, ofType, placeOf, type Walk } from './tree'

export function expressionOf(node: Node, walk: Walk): Expression {
  return chainOf(childrenOf(node), deeper(node, walk))
}

/** The grammar lays a term and the steps that follow it side by side. */
function chainOf(all: Node[], walk: Walk): Expression {
  const nodes = all.filter(({ type }) => type !== '(' && type !== ')')
  const first = nth(nodes, 0)
  const term = termOf(first, walk)
  // Parentheses make an object's key an expression, where a bare name would be text.
  const isComputed = term.type === 'name' && nodes.length < all.length
  if (nodes.length === 1 && !isComputed) return term
  return { type: 'traversal', target: term, steps: stepsOf(nodes.slice(1), walk), at: term.at }
}

function stepsOf(nodes: Node[], walk: Walk): Step[] {
  const steps: Step[] = []
  for (const [position, node] of nodes.entries()) {
    if (node.type !== 'splat') {
      steps.push({ type: 'key', key: keyOf(node, walk) })
      continue
    }
    const splat = nth(childrenOf(node), 0)
    const rest = [...childrenOf(splat).slice(1), ...nodes.slice(position + 1)]
    // `[*]` takes all that follows, while `.*` takes names alone.
    const end = splat.type === 'full_splat' ? -1 : rest.findIndex((next) => !/^\.[^*]/.test(next.text))
    const [inside, after] = end < 0 ? [rest, []] : [rest.slice(0, end), rest.slice(end)]
    const inner = deeper(node, walk)
    return [...steps, { type: 'splat', each: stepsOf(inside, inner) }, ...stepsOf(after, inner)]
  }
  return steps
}

function keyOf(node: Node, walk: Walk): Expression {
  const at = placeOf(node, walk)
  const inner = nth(childrenOf(node), -1)
  if (node.type === 'get_attr') return { type: 'literal', value: inner.text, at }
  if (inner.type === 'legacy_index') return { type: 'literal', value: Number(inner.text.slice(1)), at }
  return expressionOf(nth(childrenOf(inner), 1), walk)
}

function termOf(node: Node, walk: Walk): Expression {
  const at = placeOf(node, walk)
  const convert = (child: Node): Expression => expressionOf(child, walk)
  switch (node.type) {
    case 'expression':
      return convert(node)
    case 'variable_expr':
      return { type: 'name', name: node.text, at }
    case 'numeric_lit':
      return { type: 'literal', value: Number(node.text), at }
    case 'bool_lit':
    case 'null_lit':
      return { type: 'literal', value: JSON.parse(node.text), at }
    case 'string_lit':
    case 'quoted_template':
    case 'heredoc_template':
      return templateOf(node, walk, expressionOf)
    case 'tuple':
      return { type: 'tuple', items: ofType(node.children, 'expression').map(convert), at }
    case 'object':
      return { type: 'object', entries: ofType(node.children, 'object_elem').map((pair) => entryOf(pair, walk)), at }
    case 'function_call': {
      const args = ofType(node.children, 'function_arguments').flatMap(childrenOf)
      const spread = args.at(-1)?.type === 'ellipsis'
      return {
        type: 'call',
        name: nth(node.children, 0).text,
        args: ofType(args, 'expression').map(convert),
        spread,
        at,
      }
    }
    case 'unary_operation':
    case 'binary_operation':
      return operationOf(childrenOf(node), at, deeper(node, walk))
    case 'conditional':
      return conditionalOf(node, walk)
    case 'for_tuple_expr':
    case 'for_object_expr':
      return loopOf(node, walk)
    default:
      return termOf(nth(childrenOf(node), 0), walk)
  }
}

function entryOf(pair: Node, walk: Walk): [Expression, Expression] {
  const nodes = ofType(pair.children, 'expression')
  const key = expressionOf(nth(nodes, 0), walk)
  const isBare = key.type === 'name' || (key.type === 'literal' && key.value === null)
  return [isBare ? { type: 'literal', value: nth(nodes, 0).text, at: key.at } : key, expressionOf(nth(nodes, 1), walk)]
}

function operationOf(nodes: Node[], at: Place, walk: Walk): Expression {
  const position = nodes.findIndex(({ isNamed, type }) => !isNamed && type !== '(' && type !== ')')
  const operator = nth(nodes, position).type
  const right = chainOf(nodes.slice(position + 1), walk)
  if (position === 0) return { type: 'unary', operator, operand: right, at }
  return { type: 'binary', operator, left: chainOf(nodes.slice(0, position), walk), right, at }
}

/** The grammar reads `a ? b : c ? d : e` as `(a ? b : c) ? d : e`. HCL groups it to the right. */
function conditionalOf(node: Node, walk: Walk, following?: Omit<Conditional, 'condition'>): Expression {
  const parts = ofType(node.children, 'expression')
  const last = expressionOf(nth(parts, 2), walk)
  const no = following ? { ...following, condition: last } : last
  const own = { type: 'conditional', yes: expressionOf(nth(parts, 1), walk), no, at: placeOf(node, walk) } as const
  const head = nth(childrenOf(nth(parts, 0)), 0)
  if (head.type === 'conditional') return conditionalOf(head, deeper(head, walk), own)
  return { ...own, condition: expressionOf(nth(parts, 0), walk) }
}

type Conditional = Extract<Expression, { type: 'conditional' }>

function loopOf(node: Node, walk: Walk): Expression {
  const parts = node.children
  const intro = nth(ofType(parts, 'for_intro'), 0).children
  const names = ofType(intro, 'identifier')
  const results = ofType(parts, 'expression')
  const [filter] = ofType(parts, 'for_cond').flatMap((clause) => ofType(clause.children, 'expression'))
  return {
    type: 'for',
    keyName: names.at(-2)?.text,
    valueName: nth(names, -1).text,
    collection: expressionOf(nth(ofType(intro, 'expression'), 0), walk),
    key: results.length === 2 ? expressionOf(nth(results, 0), walk) : undefined,
    value: expressionOf(nth(results, -1), walk),
    filter: filter && expressionOf(filter, walk),
    grouped: ofType(parts, 'ellipsis').length > 0,
    at: placeOf(node, walk),
  }
}
