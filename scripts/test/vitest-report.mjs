import { JsonReporter } from 'vitest/node'

/** Vitest's own report leaves out the errors that no test caught, though they fail the run. */
export default class Report extends JsonReporter {
  onTestRunEnd(modules, unhandledErrors) {
    this.unhandledErrors = unhandledErrors
    return super.onTestRunEnd(modules)
  }

  writeReport(report) {
    const unhandledErrors = this.unhandledErrors.map(({ VITEST_TEST_PATH, stack, message }) => ({
      name: VITEST_TEST_PATH,
      reason: stack ?? message,
    }))
    return super.writeReport(JSON.stringify({ ...JSON.parse(report), unhandledErrors }))
  }
}
