import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sizeMoves } from './size-order'

const size = fc
  .array(fc.nat(12), { minLength: 3, maxLength: 3 })
  .map((numbers) => numbers.sort((a, b) => a - b))
  .map(([min, desired, max]) => ({ min, desired, max }))

test('every move keeps the size within its bounds, and the last arrives with one resize at most', () => {
  const holds = fc.property(size, size, (from, to) => {
    const moves = sizeMoves(from, to)
    let now = from
    for (const move of moves) {
      now = { ...now, ...(move.bounds ?? move) }
      expect(now.min <= now.desired && now.desired <= now.max).toBe(true)
    }
    expect(now).toEqual(to)
    expect(moves.filter((move) => 'desired' in move).length).toBe(Number(from.desired !== to.desired))
  })
  fc.assert(holds, { seed: 6, numRuns: 1000 })
})
