import type { Place } from '../source'

/** One step of a traversal. A splat applies `each` to every item. */
export type Step = { type: 'key'; key: Expression } | { type: 'splat'; each: Step[] }

export interface Loop {
  keyName?: string
  valueName: string
  collection: Expression
}

export type Expression = { at: Place } & (
  | { type: 'literal'; value: string | number | boolean | null }
  | { type: 'template'; parts: Expression[] }
  /** A template's `for` directive: the list's items, joined. */
  | { type: 'joined'; list: Expression }
  | { type: 'tuple'; items: Expression[] }
  | { type: 'object'; entries: [Expression, Expression][] }
  | { type: 'name'; name: string }
  | { type: 'traversal'; target: Expression; steps: Step[] }
  | { type: 'call'; name: string; args: Expression[]; spread: boolean }
  | { type: 'unary'; operator: string; operand: Expression }
  | { type: 'binary'; operator: string; left: Expression; right: Expression }
  | { type: 'conditional'; condition: Expression; yes: Expression; no: Expression }
  | ({ type: 'for'; key?: Expression; value: Expression; filter?: Expression; grouped: boolean } & Loop)
)

export interface Attribute {
  at: Place
  value: Expression
}

export interface Body {
  attributes: Map<string, Attribute>
  blocks: Block[]
}

export interface Block {
  type: string
  labels: string[]
  at: Place
  /** Built on first use, so that a block that nothing needs costs little and cannot fail. */
  body(): Body
}

/** The names in a plain traversal such as `scale_policy[0].fixed_scale`, up to the first computed one. */
export function namesIn(expression: Expression): string[] {
  if (expression.type === 'name') return [expression.name]
  if (expression.type !== 'traversal') return []
  const keys = expression.steps.map((step) => step.type === 'key' && step.key.type === 'literal' && `${step.key.value}`)
  const end = keys.indexOf(false)
  return [...namesIn(expression.target), ...(keys.slice(0, end < 0 ? undefined : end) as string[])]
}
