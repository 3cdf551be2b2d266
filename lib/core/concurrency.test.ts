import { setImmediate as tick } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { chunked, mapLimited } from './concurrency'

test('results keep their order, with no more than the limit at work', async () => {
  let [working, most] = [0, 0]
  const results = await mapLimited([3, 1, 2, 1, 1], 2, async (ticks) => {
    most = Math.max(most, ++working)
    for (let left = ticks; left > 0; left--) await tick()
    working--
    return ticks * 10
  })
  expect([results, most]).toEqual([[30, 10, 20, 10, 10], 2])
})

test('nothing is started after a failure', async () => {
  const started = []
  const mapping = mapLimited([1, 2, 3, 4], 2, async (item) => {
    started.push(item)
    if (item === 1) throw new Error('first')
    await tick()
  })
  await expect(mapping).rejects.toThrow('first')
  await tick()
  expect(started).toEqual([1, 2])
})

test('the last chunk takes what is left', () => {
  expect([chunked([1, 2, 3], 2), chunked([], 2)]).toEqual([[[1, 2], [3]], []])
})
