import type { Consequence } from './driver'

export const info = (text: string): Consequence => ({ tone: 'info', text })
export const warning = (text: string): Consequence => ({ tone: 'warning', text })
export const danger = (text: string): Consequence => ({ tone: 'danger', text })

/** Drops the entries of a list that a condition left out. */
export function those<Item>(...items: (Item | false | 0 | '' | null | undefined)[]): Item[] {
  return items.filter((item): item is Item => Boolean(item))
}
