import { count } from '@/lib/core/words'
import { LIMITS } from '../limits'
import { LimitError } from '../source'
import { childrenOf, Unknown, type Value } from './value'

interface Measure {
  /** The values inside, counted as often as they occur. Text counts by its length. */
  size: number
  height: number
  unknown?: Unknown
}

const CHARACTERS_PER_VALUE = 16

/** Keeps the work and the memory of one import within bounds, whatever its files compute. */
export class Budget {
  #left: number = LIMITS.steps
  #depth = 0
  readonly #measures = new WeakMap<object, Measure>()

  spend(steps: number): void {
    this.#left -= steps
    if (!(this.#left >= 0)) throw new LimitError(`Working it out takes more than ${count(LIMITS.steps, 'step')}.`)
  }

  spendOnText(characters: number): void {
    this.spend(characters / CHARACTERS_PER_VALUE)
  }

  /** Runs one step, which may lead to others. */
  step<T>(run: () => T): T {
    this.spend(1)
    if (this.#depth >= LIMITS.references) {
      throw new LimitError(`A value depends on a chain of more than ${LIMITS.references} expressions.`)
    }
    this.#depth++
    try {
      return run()
    } finally {
      this.#depth--
    }
  }

  /** Pays for a value that was just built. One that holds another twice doubles in size at no cost, so it is measured. */
  admit<T extends Value>(value: T): T {
    if (typeof value === 'string') this.spendOnText(value.length)
    const { size, height } = this.#measure(value)
    if (size > LIMITS.values) throw new LimitError(`A value has more than ${count(LIMITS.values, 'part')}.`)
    if (height > LIMITS.depth) throw new LimitError(`A value is nested more than ${LIMITS.depth} levels deep.`)
    return value
  }

  /** Pays for going through the whole of some values, and gives the first thing in them that is not known. */
  inspect(...values: Value[]): Unknown | undefined {
    const { size, unknown } = this.#measure(values)
    this.spend(size)
    return unknown
  }

  sizeOf(value: Value): number {
    return this.#measure(value).size
  }

  #measure(value: Value): Measure {
    if (typeof value === 'string') return { size: 1 + value.length / CHARACTERS_PER_VALUE, height: 0 }
    if (typeof value !== 'object' || value === null) return { size: 1, height: 0 }
    if (value instanceof Unknown) return { size: 1, height: 0, unknown: value }
    const known = this.#measures.get(value)
    if (known) return known
    const measure: Measure = { size: 1, height: 0 }
    const children = childrenOf(value).concat(value instanceof Map ? [...value.keys()] : [])
    this.spend(children.length)
    for (const child of children) {
      const inner = this.#measure(child)
      measure.size += inner.size
      measure.height = Math.max(measure.height, inner.height + 1)
      measure.unknown ??= inner.unknown
    }
    this.#measures.set(value, measure)
    return measure
  }
}
