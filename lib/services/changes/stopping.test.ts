import { expect, test } from 'vitest'
import { announceStop } from './stopping'
import { deadlineFor } from './wait'

test('a stop ends the waits under way, and any that begins after it', () => {
  const begin = () => deadlineFor(new AbortController().signal)
  const earlier = begin()
  expect(earlier.aborted).toBe(false)
  announceStop()
  expect([earlier.aborted, begin().aborted]).toEqual([true, true])
})
