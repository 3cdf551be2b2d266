import { setImmediate as nextTurn } from 'node:timers/promises'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { readTogether } from './read-together'

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }))
afterEach(() => void vi.useRealTimers())

function heldReads() {
  const reads = []
  const ask = readTogether((keys) => new Promise((resolve, reject) => reads.push({ keys, resolve, reject })))
  return { reads, ask }
}

test('those who ask during a read share the next one, and never get the answer of the one before', async () => {
  const { reads, ask } = heldReads()
  const early = ask('a')
  await nextTurn()
  const late = Promise.all([ask('a'), ask('b'), ask('b')])
  await nextTurn()
  expect(reads.map(({ keys }) => keys)).toEqual([['a']])

  reads[0].resolve((key) => `old ${key}`)
  expect(await early).toBe('old a')
  await nextTurn()
  expect(reads.map(({ keys }) => keys)).toEqual([['a'], ['a', 'b']])
  reads[1].resolve((key) => `new ${key}`)
  expect(await late).toEqual(['new a', 'new b', 'new b'])
})

test('a read that fails reaches only those who shared it', async () => {
  const { reads, ask } = heldReads()
  const early = ask('a')
  await nextTurn()
  const late = ask('b')
  reads[0].reject(new Error('lost'))
  await expect(early).rejects.toThrow('lost')
  await nextTurn()
  reads[1].resolve((key) => key)
  expect(await late).toBe('b')
})

test('a read that hangs holds up nobody for long', async () => {
  const { reads, ask } = heldReads()
  void ask('a')
  await nextTurn()
  const late = ask('b')
  await vi.advanceTimersByTimeAsync(250)
  reads[1].resolve((key) => key)
  expect(await late).toBe('b')
})
