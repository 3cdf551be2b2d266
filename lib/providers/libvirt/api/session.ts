import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import type { Socket } from 'node:net'
import type { HostSettings } from '../specs/account'
import type { Script } from './batch'
import { withUri } from './endpoint'
import { isConnectionLost, missingVirsh } from './errors'
import {
  COMMAND_NOT_FOUND,
  noAnswer,
  type Output,
  type RunOptions,
  refuseExpired,
  startVirsh,
  wasKilled,
} from './process'

export interface Lifetime {
  /** Until then a session takes further scripts. */
  reuseMs: number
  /** Then it is killed, whatever it is doing. */
  killMs: number
}

/** virsh's interactive mode, which answers one script after another over one connection. It ends when its input does. */
class Session {
  isOver = false
  private readonly startedAt = performance.now()
  private readonly child: ChildProcessWithoutNullStreams
  private running?: { heard(stream: keyof Output, text: string): void; exited(status: number | null): void }

  constructor(
    uri: string,
    private readonly lifetime: Lifetime,
  ) {
    this.child = startVirsh(uri, [], lifetime.killMs)
    const exited = (status: number | null): void => {
      this.isOver = true
      this.running?.exited(status)
    }
    this.child.on('close', exited).on('error', () => exited(null))
    for (const stream of ['stdout', 'stderr'] as const)
      this.child[stream].setEncoding('utf8').on('data', (text: string) => {
        if (this.running) this.running.heard(stream, text)
        // An idle session writes to stderr only when its connection has broken.
        else if (stream === 'stderr') this.retire()
      })
    this.child.stdin.on('error', () => this.retire())
    // While a script runs, its deadline keeps the process alive.
    this.child.unref()
    for (const pipe of this.child.stdio) (pipe as Socket).unref()
    setTimeout(() => this.retire(), lifetime.reuseMs).unref()
  }

  /** By the clock too, as the timer is late in a worker that has stood still. */
  get isUsable(): boolean {
    return !this.isOver && performance.now() - this.startedAt < this.lifetime.reuseMs
  }

  /** A script that it is running is still answered. */
  retire(): void {
    this.isOver = true
    this.child.stdin.end()
  }

  private kill(): void {
    this.retire()
    const { pid, exitCode, signalCode } = this.child
    if (pid && exitCode === null && signalCode === null) process.kill(-pid, 'SIGKILL')
  }

  run({ text, endMarker }: Script, options: RunOptions): Promise<Output> {
    return new Promise((resolve, reject) => {
      const output = { stdout: '', stderr: '' }
      const tails = { ...output }
      const awaited = new Set(['stdout', 'stderr'])
      const ended = (error?: Error): void => {
        clearTimeout(deadline)
        this.running = undefined
        if (isConnectionLost(output.stderr)) this.retire()
        if (error) reject(error)
        else resolve(output)
      }
      const deadline = setTimeout(() => {
        this.kill()
        ended(noAnswer(options, options.deadlineMs))
      }, options.deadlineMs)
      const heard = (stream: keyof Output, text: string): void => {
        output[stream] += text
        tails[stream] = tails[stream].slice(-endMarker.length) + text
        if (tails[stream].includes(endMarker)) awaited.delete(stream)
        if (awaited.size === 0) ended()
      }
      const exited = (status: number | null): void => {
        if (status === COMMAND_NOT_FOUND) ended(missingVirsh())
        else ended(wasKilled(status) ? noAnswer(options, performance.now() - this.startedAt) : undefined)
      }
      this.running = { heard, exited }
      this.child.stdin.write(text)
    })
  }
}

export type ScriptRunner = (script: Script, options: RunOptions) => Promise<Output>

/** Starting virsh, and logging in, cost far more than a command. Each script has a session to itself while it runs. */
export function sessionPool(settings: HostSettings, lifetime: Lifetime, closed: AbortSignal): ScriptRunner {
  let idle: Session[] = []
  closed.addEventListener('abort', () => {
    for (const session of idle) session.retire()
  })

  async function use(session: Session, script: Script, options: RunOptions): Promise<Output> {
    const output = await session.run(script, options)
    if (closed.aborted) session.retire()
    else idle.push(session)
    return output
  }

  return async (script, options) => {
    refuseExpired(options.expiresAt)
    idle = idle.filter(({ isUsable }) => isUsable)
    const session = idle.pop()
    const output = session && (await use(session, script, options))
    // A connection may have broken while it lay idle, which says nothing of the host now. Only a read can be repeated.
    if (output && (options.write || (output.stdout.includes(script.endMarker) && !isConnectionLost(output.stderr))))
      return output
    return withUri(settings, (uri) => {
      refuseExpired(options.expiresAt)
      return use(new Session(uri, lifetime), script, options)
    })
  }
}
