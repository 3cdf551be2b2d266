import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { scriptOfCommand } from './batch'
import { runVirsh } from './process'
import { sessionPool } from './session'

const [args, options] = [['start', '--domain', 'web-1'], { write: true, deadlineMs: 1000 }]
const inSession = sessionPool({}, { reuseMs: 100, killMs: 1000 }, new AbortController().signal)

test.for([
  ['by itself', () => runVirsh({}, args, options)],
  ['in a session', () => inSession(scriptOfCommand(args), options)],
])('a write that stalls %s is ended at its deadline, even while its worker is frozen too', async ([, send]) => {
  const folder = await mkdtemp(path.join(tmpdir(), 'nodeyard-stall-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  const pidFile = path.join(folder, 'pid')
  await writeFile(path.join(folder, 'virsh'), `#!/bin/sh\necho $$ >${pidFile}\nkill -STOP $$\n`, { mode: 0o755 })
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`)
  onTestFinished(() => void vi.unstubAllEnvs())

  const outcome = send().catch((error) => error)
  await expect.poll(() => existsSync(pidFile), { interval: 5, timeout: 10_000 }).toBe(true)
  // This blocks the event loop, and with it every timer of ours, until the process has died.
  const untilDead = `while ps -o stat= -p "$(cat ${pidFile})" | grep -qv Z; do sleep 0.05; done`
  try {
    execFileSync('sh', ['-c', untilDead], { timeout: 20_000 })
  } catch (error) {
    process.kill(Number(readFileSync(pidFile, 'utf8')), 'SIGKILL')
    throw error
  }
  expect(await outcome).toMatchObject({ type: 'outcome-unknown', message: 'libvirt did not answer within 1 s.' })
})
