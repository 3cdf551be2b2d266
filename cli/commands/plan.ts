import type { Command } from 'commander'
import { isBlocking } from '@/lib/core/problem'
import { type ApplyFlags, applyPlans, withApplyFlags } from '../client/apply'
import { printJson } from '../client/output'
import type { PlanFlags } from '../client/plan-files'
import { describePlan } from '../client/review'
import { withFileFlags } from '../files'

function withFiles(command: Command): Command {
  return withFileFlags(command)
    .requiredOption('-f, --file <path...>', 'files or folders in any supported format, or - for standard input')
    .option('--account <name>', 'the account, in place of any that the files name')
}

export function addPlanCommands(program: Command): void {
  withFiles(program.command('plan').description('show what applying files would do, and change nothing'))
    .option('--json', 'print the plans and problems as JSON')
    .action(async (flags: PlanFlags) => {
      const planned = await (await import('../client/plan-files')).planFiles(flags)
      if (flags.json) printJson(planned)
      else if (planned.plans.length > 0) console.log(planned.plans.map(describePlan).join('\n\n'))
    })

  withApplyFlags(withFiles(program.command('apply').description('plan files, ask, and apply them'))).action(
    async (flags: PlanFlags & ApplyFlags) => {
      const { plans, problems } = await (await import('../client/plan-files')).planFiles(flags)
      // All or nothing: half of a set of files is a state that nobody asked for.
      const isRefused = problems.some(isBlocking)
      if (isRefused) console.error('Nothing was applied.')
      const applied = isRefused ? { plans, operations: [], refusals: [] } : await applyPlans(plans, flags)
      if (flags.json) printJson({ ...applied, problems })
    },
  )
}
