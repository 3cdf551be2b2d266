import type { Command } from 'commander'
import { dataDirOption } from '../options'

export function addBackupCommand(program: Command): void {
  program
    .command('backup')
    .description('write the whole database to one file, also while the server runs')
    .argument('<file>', 'the backup to write')
    .addOption(dataDirOption())
    .action(async (file, options) => (await import('../local/backup')).backUp(file, options))
}
