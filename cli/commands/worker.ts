import type { Command } from 'commander'

export function addWorkerCommand(program: Command): void {
  program
    .command('worker')
    .description('run a worker alone, on the PostgreSQL server of DATABASE_URL')
    .option('--read-only', 'read the clouds, and write to none')
    .action(async (options) => (await import('../launcher/work')).work(options))
}
