import { isWithin, type Spec } from '@/lib/core/json'
import type { Problem } from '@/lib/core/problem'
import type { BlockShape, Shape } from '@/lib/core/shape'

/** What the form places as one: a field, a list, a map or a toggle block. Other blocks are spread over the groups. */
export interface Unit {
  shape: Shape
  /** The plain blocks around it, outermost first. */
  parents: Shape[]
  common: boolean
  required: boolean
  /** What a search looks in. */
  words: string
}

const loosely = (text: string): string => text.toLowerCase().replace(/[-_]/g, '')

function descendants(shape: Shape): Shape[] {
  const children = shape.type === 'block' ? shape.fields : 'item' in shape ? [shape.item] : []
  return [shape, ...children.flatMap(descendants)]
}

export function unitsOf(block: BlockShape, parents: Shape[] = []): Unit[] {
  return block.fields.flatMap((shape): Unit[] => {
    if (shape.type === 'block' && !shape.toggle) return unitsOf(shape, [...parents, shape])
    const related = [...parents, ...descendants(shape)]
    return [
      {
        shape,
        parents,
        common: related.some(({ common }) => common),
        required: [...parents, shape].every(({ required }) => required),
        words: loosely(related.map(({ path, label }) => `${path} ${label}`).join(' ')),
      },
    ]
  })
}

export function matches(unit: Unit, search: string): boolean {
  return loosely(search)
    .split(/\s+/)
    .every((word) => unit.words.includes(word))
}

/** Whether an empty field is offered. One that holds a value or a problem always shows. */
export function isOffered(shapes: Shape[], spec: Spec): boolean {
  return shapes.every(({ fileOnly, when }) => !fileOnly && (when?.(spec) ?? true))
}

/** A plain block has no place of its own, so its problems move to its first field. */
export function placeProblems(units: Unit[], problems: Problem[]): Problem[] {
  return problems.map((problem) => {
    const inside = units.filter(({ shape }) => isWithin(shape.path, problem.path))
    const first = inside.find(({ common }) => common) ?? inside[0]
    return first ? { ...problem, path: first.shape.path } : problem
  })
}
