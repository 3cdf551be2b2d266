import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { promisify } from 'node:util'
import { findPostgres } from '../scripts/needs.mjs'

const run = promisify(execFile)

// PostgreSQL refuses to run as root.
const NOBODY = 65534
const owner = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {}

async function handOver(folder: string) {
  if (owner.uid) await run('chown', ['-R', `${NOBODY}:${NOBODY}`, folder])
}

/** With a linguistic collation, as most real servers have and the embedded database has not. */
export async function initPostgres(folder: string) {
  await handOver(folder)
  const locale = ['--encoding=UTF8', '--locale=C', '--locale-provider=icu', '--icu-locale=en-US']
  const flags = ['--no-sync', '--auth=trust', '--username=postgres', ...locale]
  await run(`${findPostgres()}/initdb`, [...flags, `${folder}/database`], { ...owner, cwd: folder })
}

/** Serves `folder/database` on a socket in `folder`. The server ends when this process does, however that ends. */
export async function startPostgres(folder: string, { fsync = false } = {}) {
  await handOver(folder)
  const script = 'exec 3<&0; "$@" & server=$!; (read _ <&3; kill -INT $server) & wait $server'
  const flags = ['-D', `${folder}/database`, '-k', folder, '-c', 'listen_addresses=', '-c', `fsync=${fsync}`]
  const child = spawn('sh', ['-c', script, 'sh', `${findPostgres()}/postgres`, ...flags], {
    ...owner,
    cwd: folder,
    stdio: ['pipe', 'ignore', 'pipe'],
  })
  const exited = once(child, 'exit')
  let output = ''
  await new Promise<void>((resolve, reject) => {
    child.stderr.on('data', (chunk) => {
      output = (output + chunk).slice(-4000)
      if (output.includes('ready to accept connections')) resolve()
    })
    child.once('exit', () => reject(new Error(`PostgreSQL did not start:\n${output}`)))
  })
  return {
    url: `postgres://postgres@localhost:5432/postgres?host=${encodeURIComponent(folder)}`,
    async stop() {
      child.stdin.end()
      await exited
    },
  }
}
