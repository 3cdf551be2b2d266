import path from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { ROOT } from '../checkout.mjs'

const REASON_CHARACTERS = 600

const failure = (file, title, reason = '') =>
  `${file}: ${title}\n${stripVTControlCharacters(reason).replaceAll(`${ROOT}/`, '').slice(0, REASON_CHARACTERS)}`

export function tallyVitest({ numPassedTests, numFailedTests, numPendingTests, testResults, otherErrors }) {
  const failures = testResults.flatMap(({ name, message, assertionResults }) => {
    const file = path.relative(ROOT, name)
    const tests = assertionResults
      .filter(({ status }) => status === 'failed')
      .map(({ fullName, failureMessages }) => failure(file, fullName, failureMessages[0]))
    return message ? [failure(file, 'outside its tests', message), ...tests] : tests
  })
  for (const { name = ROOT, title, reason } of otherErrors)
    failures.push(failure(path.relative(ROOT, name), title, reason))
  return { passed: numPassedTests, failed: numFailedTests, skipped: numPendingTests, failures }
}

const specsOf = ({ specs = [], suites = [] }) => [...specs, ...suites.flatMap(specsOf)]

export function tallyPlaywright({ stats, suites }) {
  const failures = specsOf({ suites })
    .filter(({ ok }) => !ok)
    .map(({ file, title, tests }) => failure(`e2e/${file}`, title, tests[0].results[0]?.error?.stack))
  return { passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped, failures }
}
