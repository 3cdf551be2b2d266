import { type Command, Option } from 'commander'
import { dataDirOption, httpUrl, portNumber } from '../options'

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('migrate the database, then run the web server and a worker')
    .option('--port <number>', 'the port to listen on, or 0 for any free one', portNumber, 3000)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .addOption(dataDirOption())
    .option('--no-worker', 'leave the jobs to "nodeyard worker" processes')
    .option('--read-only', 'show everything, and write to no cloud')
    .option('--lost-key', 'start although the key of the stored credentials is gone, to type them in again')
    .option('--sandbox', 'start the cloud emulators and connect their accounts')
    .addOption(
      new Option('--sandbox-url <url>', 'connect the accounts of a sandbox that already runs')
        .argParser(httpUrl)
        .conflicts('sandbox'),
    )
    .action(async (options) => (await import('../launcher/serve')).serve(options))
}
