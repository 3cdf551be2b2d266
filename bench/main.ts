import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { cpus, loadavg, networkInterfaces, totalmem } from 'node:os'
import { Argument, Command, InvalidArgumentError, Option } from 'commander'
import { findProgram } from '../scripts/needs.mjs'
import { withCleanUp } from './kit/product'

const SCENARIOS = readdirSync(`${import.meta.dirname}/scenarios`).map((file) => file.replace('.ts', ''))
const DATABASES = ['embedded', 'postgres']

const between = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text)
  throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`)
}

const program = new Command('npm run bench --')
  .description('Times the built product beside its peers. Run "npm run build" first.')
  .addArgument(new Argument('[scenario...]', 'all, if none is named').choices(SCENARIOS))
  .option('--rounds <number>', 'samples for each median', between(1, 100), 5)
  .option('--nodes <number>', 'the larger fleet', between(1000, 1_000_000), 100_000)
  .addOption(new Option('--database <kind...>', 'which to measure').choices(DATABASES).default(DATABASES))
  .parse()
const { database: databases, ...options } = program.opts()

// cockpit-ws runs here as root with no login, and no peer may find a way out.
if (Object.keys(networkInterfaces()).length > 0) program.error('Use "npm run bench", which makes a network of its own.')
execFileSync(findProgram('ip'), ['link', 'set', 'lo', 'up'])

console.log(`${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`)
for (const name of program.args.length > 0 ? program.args : SCENARIOS) {
  const { run } = await import(`./scenarios/${name}.ts`)
  for (const database of databases) {
    console.log(`\n${name}, on the ${database} database (load average ${loadavg()[0].toFixed(1)})`)
    const began = performance.now()
    await withCleanUp({ ...options, database }, run).catch((error) => {
      console.error('  Not measured:', error)
      process.exitCode = 1
    })
    console.log(`  (it took ${Math.round((performance.now() - began) / 1000)} s)`)
  }
}
