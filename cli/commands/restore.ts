import type { Command } from 'commander'
import { dataDirOption } from '../options'

export function addRestoreCommand(program: Command): void {
  program
    .command('restore')
    .description('fill an empty database, embedded or PostgreSQL, from a backup')
    .argument('<file>', 'the backup to read')
    .addOption(dataDirOption())
    .option('--key-file <file>', 'the secret.key of the server that made it, in place of NODEYARD_SECRET_KEY')
    .action(async (file, options) => (await import('../local/restore')).restore(file, options))
}
