// `npm run backup-fixture`, after a build: adds a backup of the present schema, for every later release to open.
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { parse } from 'yaml'
import { runNodeyard } from '../command'
import { ROOT } from '../scratch'
import { startSandboxProcess, startServer } from '../server'
import { FIXTURE_KEY } from './key'

const read = (file: string) => readFileSync(path.join(ROOT, file), 'utf8')
const { tag } = JSON.parse(read('db/migrations/meta/_journal.json')).entries.at(-1)
const file = path.join(import.meta.dirname, `${tag}.backup`)

const sandbox = await startSandboxProcess({ operationMs: 50 })
const server = await startServer({ sandbox, env: { NODEYARD_SECRET_KEY: FIXTURE_KEY } })
try {
  for (const kind of ['gke-node-pool', 'yandex-node-group', 'tke-node-pool', 'ack-node-pool']) {
    const applied = await server.cli(['apply', '-f', path.join(ROOT, `examples/${kind}.yaml`), '--yes', '--wait'])
    if (applied.status !== 0) throw new Error(applied.stderr)
  }
  // One operation that has not finished.
  await sandbox.admin('POST', '/faults', { write: true, fault: 'busy', times: 1000 })
  const plan = await server.api('POST', '/plans', { ...parse(read('examples/gke-node-pool.yaml')), name: 'unfinished' })
  await server.api('POST', `/plans/${plan.body.id}/apply`, { confirm: plan.body.confirmations })

  const { stdout, stderr, status } = await runNodeyard(['backup', file, '--data-dir', server.dataDir])
  console.log(stdout + stderr)
  process.exitCode = status ?? 1
} finally {
  await server.stop()
  await sandbox.stop()
}
