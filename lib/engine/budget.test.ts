import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { DATABASE_KINDS } from '@/test/database'
import { type Stack, startStack } from '@/test/stack'
import { requestBudget } from './budget'

const waits = vi.hoisted(() => [] as number[])
vi.mock('node:timers/promises', async (original) => ({
  ...(await original()),
  setTimeout: async (ms: number) => void (ms > 1000 && waits.push(ms)),
}))

describe.each(DATABASE_KINDS)('on %s', (kind) => {
  let stack: Stack
  beforeAll(async () => {
    stack = await startStack(kind)
  })
  afterAll(() => stack.stop())

  test("replicas draw on one budget for an account, and not on another account's", async () => {
    const [perSecond, minutes] = [1 / 60, (ms: number) => Math.ceil(ms / 60_000)]
    const replicas = [1, 2, 3].map(() => requestBudget('one account', perSecond))
    waits.length = 0
    await Promise.all(replicas.flatMap((spend) => [spend(), spend()]))
    expect(waits.map(minutes).sort()).toEqual([1, 2, 3, 4, 5, 6])

    waits.length = 0
    await requestBudget('another account', perSecond)()
    expect(waits.map(minutes)).toEqual([1])
  })
})
