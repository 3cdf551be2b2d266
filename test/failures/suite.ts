import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import type { CloudCall } from '@/lib/core/driver'
import { IS_LONG } from '../needs'
import { MISHAPS, type Mishap } from './drive'
import { ACTIONS, type FailureSubject, openRig } from './rig'

const READ_MISHAPS = MISHAPS.filter((mishap) => mishap !== 'stops with the write on its way')
const READS_PER_STRIKE = 3

/** In a long run every call meets every mishap. Otherwise some reads take them in turn, as do a slow subject's writes. */
function indexesToStrike(calls: CloudCall[], mishap: Mishap, isSlow?: boolean) {
  const turn = READ_MISHAPS.indexOf(mishap as never)
  const hasTurn = (index: number, every: number) =>
    IS_LONG ? turn >= 0 : index % (READ_MISHAPS.length * every) === turn * every
  return [...calls.keys()].filter((index) =>
    calls[index].write ? !isSlow || turn < 0 || hasTurn(index, 1) : hasTurn(index, READS_PER_STRIKE),
  )
}

/** Strikes a kind's create, update and delete at each cloud call in turn, and compares the end with an undisturbed run. */
export function describeFailures(subject: FailureSubject) {
  describe(subject.kind, () => {
    let rig: Awaited<ReturnType<typeof openRig>>
    let calm: Awaited<ReturnType<typeof rig.cycle>>
    beforeAll(async () => {
      rig = await openRig(subject)
      // The first also signs in and fills caches, which later ones do not.
      await rig.cycle()
      calm = await rig.cycle()
      for (const action of ACTIONS) expect(calm[action].calls.some(({ write }) => write)).toBe(true)
    })
    afterAll(() => rig?.close())

    it.for(MISHAPS)('ends as intended when the worker %s', { timeout: 900_000 }, async (mishap) => {
      const indexes = ACTIONS.map((action) => indexesToStrike(calm[action].calls, mishap, subject.isSlow))
      let runs = 0
      for (let round = 0; indexes.some((list) => round < list.length); round++) {
        const struck = ACTIONS.map((action, at) => [action, { mishap, index: indexes[at][round] }] as const)
        const outcomes = await rig.cycle(Object.fromEntries(struck))
        for (const [action, { index }] of struck) {
          const { change, lateWrites, questions, calls, hasStruck } = outcomes[action]
          const where = `${action}, at call ${index} (${calls[index]?.action})`
          expect(change, where).toEqual(calm[action].change)
          expect(lateWrites, where).toBeLessThanOrEqual(mishap === 'stops with the write on its way' ? 1 : 0)
          expect(questions.length, where).toBeLessThanOrEqual(1)
          expect(questions, where).not.toContain('')
          runs += Number(hasStruck)
        }
      }
      expect(runs).toBeGreaterThan(0)
      console.info(`${subject.kind}: ${runs} runs in which the worker ${mishap}`)
    })
  })
}
