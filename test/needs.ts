import { NEEDS } from '../scripts/needs.mjs'

/** For `describe.skipIf(!has('postgres'))`. Under CI=true nothing may be skipped, so a missing need throws. */
export function has(name: string): boolean {
  const need = NEEDS[name]
  if (!need) throw new Error(`"${name}" is not listed in scripts/needs.mjs.`)
  if (need.isMet()) return true
  if (process.env.CI === 'true') throw new Error(`The ${need.suites} need ${name}, which this machine lacks.`)
  return false
}

/** Set by `npm run test:long`, for what takes minutes. */
export const IS_LONG = process.env.NODEYARD_TEST_LONG === '1'
