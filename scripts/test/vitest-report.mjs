import { JsonReporter } from 'vitest/node'

const described = (name, title, { stack, message }) => ({ name, title, reason: stack ?? message })

/** Vitest's own report leaves out the errors of a suite's hooks, and those that no test caught. Both fail the run. */
export default class Report extends JsonReporter {
  onTestRunEnd(modules, unhandledErrors) {
    const suites = modules.flatMap((module) => [...module.children.allSuites()])
    this.otherErrors = [
      ...suites.flatMap((suite) =>
        suite.errors().map((error) => described(suite.module.moduleId, suite.fullName, error)),
      ),
      ...unhandledErrors.map((error) => described(error.VITEST_TEST_PATH, 'an error that no test caught', error)),
    ]
    return super.onTestRunEnd(modules)
  }

  writeReport(report) {
    return super.writeReport(JSON.stringify({ ...JSON.parse(report), otherErrors: this.otherErrors }))
  }
}
