import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DEFAULT_TIMING, pollDelay } from './timing'

const [age, moment] = [fc.nat(3_600_000), fc.integer({ min: 1e12, max: 2e12 })]

test('a poll comes no later than wanted, and the next over half that time after it', () => {
  const property = fc.property(age, moment, (ageMs, now) => {
    const wantedMs = Math.min(10_000, Math.max(250, ageMs / 10))
    const delayMs = pollDelay(DEFAULT_TIMING, ageMs, now)
    expect(delayMs).toBeGreaterThan(0)
    expect(delayMs).toBeLessThanOrEqual(wantedMs)
    expect(pollDelay(DEFAULT_TIMING, ageMs, now + delayMs)).toBeGreaterThan(wantedMs / 2)
  })
  fc.assert(property, { seed: 1 })
})

test('steps that began within a fifth of a second poll at no more than two moments', () => {
  const property = fc.property(age, moment, (ageMs, now) => {
    const due = Array.from({ length: 200 }, (_, ms) => now + ms + pollDelay(DEFAULT_TIMING, ageMs, now + ms))
    expect(new Set(due).size).toBeLessThanOrEqual(2)
  })
  fc.assert(property, { seed: 1 })
})
