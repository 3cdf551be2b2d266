import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { withinQuota } from '@/lib/core/request-budget'
import { DATABASE_KINDS } from '@/test/database'
import { type Stack, startStack } from '@/test/stack'
import { accountBudgets } from './budget'

const waits = vi.hoisted(() => [] as number[])
vi.mock('node:timers/promises', async (original) => ({
  ...(await original()),
  setTimeout: async (ms: number) => void (ms > 1000 && waits.push(ms)),
}))

const ONE_A_MINUTE = { perSecond: 1 / 60, burst: 0 }
const minutes = (ms: number) => Math.ceil(ms / 60_000)

describe.each(DATABASE_KINDS)('on %s', (kind) => {
  let stack: Stack
  beforeAll(async () => {
    stack = await startStack(kind)
  })
  afterAll(() => stack.stop())

  test("replicas draw on one budget for an account, and not on another account's", async () => {
    const replicas = [1, 2, 3].map(() => accountBudgets('one account'))
    waits.length = 0
    await Promise.all(replicas.flatMap((spend) => [spend(ONE_A_MINUTE), spend(ONE_A_MINUTE)]))
    expect(waits.map(minutes).sort()).toEqual([1, 2, 3, 4, 5, 6])

    waits.length = 0
    await accountBudgets('another account')(ONE_A_MINUTE)
    expect(waits.map(minutes)).toEqual([1])
  })

  test("calls to one API spend nothing of another's budget", async () => {
    const spend = accountBudgets('a project')
    waits.length = 0
    for (const name of ['compute', 'compute', 'compute', 'container']) await spend({ ...ONE_A_MINUTE, name })
    expect(waits.map(minutes)).toEqual([1, 2, 3, 1])
  })

  test('replicas together use a quota up, and do not pass it', async () => {
    const replicas = [1, 2, 3].map(() => accountBudgets('a region'))
    const twentyAnHour = withinQuota('DescribeClusters', 20, 3600)
    waits.length = 0
    await Promise.all(replicas.flatMap((spend) => Array.from({ length: 10 }, () => spend(twentyAnHour))))
    const sentWithin = (span: number) => 30 - waits.filter((ms) => minutes(ms) > span).length
    expect([sentWithin(0), sentWithin(60)]).toEqual([3, 20])
  })
})
