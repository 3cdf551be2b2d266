import { spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import path from 'node:path'
import { ROOT } from './scratch'

export interface CommandOptions {
  env?: Record<string, string | undefined>
  cwd?: string
  /** What stands for `nodeyard`: by default this checkout's build. A prefix such as `ip netns exec NAME` goes here. */
  command?: string[]
  input?: string
}

export const NODEYARD = [process.execPath, path.join(ROOT, 'bin/nodeyard.mjs')]

/** A developer's own settings must never point a test at a real server or database, nor have it trust more CAs. */
const inherited = () =>
  Object.entries(process.env).filter(
    ([name]) => !/^(NODEYARD_|NEXTAUTH_|DATABASE_URL$|NODE_ENV$|NODE_EXTRA_CA_CERTS$|npm_)/.test(name),
  )

/** Starts the built `nodeyard`, in a process group of its own. */
export function spawnNodeyard(args: string[], { env, cwd, command = NODEYARD, input }: CommandOptions = {}) {
  const [program, ...prefix] = command
  const noMetadata = { METADATA_SERVER_DETECTION: 'none', ALIBABA_CLOUD_ECS_METADATA_DISABLED: 'true' }
  const child = spawn(program, [...prefix, ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited()), ...noMetadata, ...env },
    detached: true,
  })
  child.stdin.on('error', () => {}).end(input)
  const pid = child.pid as number
  const output = { stdout: '', stderr: '' }
  const changes = new EventEmitter()
  let isRunning = true

  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text
      changes.emit('change')
    })
  }
  const killGroup = () => {
    try {
      if (isRunning) process.kill(-pid, 'SIGKILL')
    } catch {
      // The last of the group has just ended.
    }
  }
  process.once('exit', killGroup)
  // The children hold the same pipes, so `close` comes only when all of them have ended.
  const ended = once(child, 'close').then(([status]) => {
    isRunning = false
    process.off('exit', killGroup)
    changes.emit('change')
    return { status: status as number | null, ...output }
  })

  return {
    pid,
    output,
    ended,
    /** The first match in what it has printed, once there is one. */
    async printed(pattern: RegExp) {
      for (;;) {
        const match = pattern.exec(output.stdout + output.stderr)
        if (match) return match
        if (!isRunning) throw new Error(`nodeyard ${args[0]} ended:\n${output.stdout}${output.stderr}`)
        await once(changes, 'change')
      }
    },
    /** SIGTERM to the launcher, as a service manager sends it. */
    stop() {
      child.kill('SIGTERM')
      return ended
    },
    /** kill -9 of every process at once. */
    kill() {
      killGroup()
      return ended
    },
  }
}

/** Runs a command to its end: `{ status, stdout, stderr }`. */
export const runNodeyard = (args: string[], options?: CommandOptions) => spawnNodeyard(args, options).ended
