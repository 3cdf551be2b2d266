import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import path from 'node:path'
import { isBuilt, ROOT } from '../checkout.mjs'
import { tallyPlaywright, tallyVitest } from './reports.mjs'

const REPORTS = path.join(ROOT, '.cache/reports')
const VITEST_REPORTERS = ['--reporter=default', '--reporter=./scripts/test/vitest-report.mjs']

const succeeds = (args, env = {}) =>
  spawnSync('npm', args, { cwd: ROOT, stdio: 'inherit', env: { ...process.env, ...env } }).status === 0

/** A check counts as one test. */
const check = (ok) => ({ passed: Number(ok), failed: Number(!ok), skipped: 0, failures: [] })

/** A runner that fails outside any test, or finds none, still counts as a failure. */
function runner(name, run, tally) {
  const report = path.join(REPORTS, `${name}.json`)
  mkdirSync(REPORTS, { recursive: true })
  rmSync(report, { force: true })
  const ok = run(report)
  if (!existsSync(report)) return check(false)
  const counts = tally(JSON.parse(readFileSync(report, 'utf8')))
  return { ...counts, failed: Math.max(counts.failed, Number(!ok)) }
}

/** In the order in which they run. */
export const STAGES = {
  lint: { title: 'Lint, import directions and dead code', run: () => check(succeeds(['run', '-s', 'lint'])) },
  types: { title: 'Types', run: () => check(succeeds(['run', '-s', 'typecheck'])) },
  docs: { title: 'Reference pages', run: () => check(succeeds(['run', '-s', 'docs', '--', '--check'])) },
  build: { title: 'Build', run: () => check(isBuilt() || succeeds(['run', '-s', 'build'])) },
  unit: {
    title: 'Unit and integration tests',
    run: () =>
      runner(
        'vitest',
        (report) => succeeds(['exec', '--', 'vitest', 'run', ...VITEST_REPORTERS, `--outputFile=${report}`]),
        tallyVitest,
      ),
  },
  browser: {
    title: 'Browser tests',
    needs: 'chromium',
    run: () =>
      runner(
        'playwright',
        (report) =>
          succeeds(['exec', '--', 'playwright', 'test', '--reporter=list,json'], {
            PLAYWRIGHT_JSON_OUTPUT_FILE: report,
          }),
        tallyPlaywright,
      ),
  },
}
