import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { CloudError } from '@/lib/core/cloud-error'
import type { HostSettings } from '../specs/account'
import { virshEnvironment, withUri } from './endpoint'
import { missingVirsh } from './errors'

export interface Output {
  stdout: string
  stderr: string
}

export interface RunOptions {
  write: boolean
  deadlineMs: number
  /** Epoch milliseconds, after which it is not begun. */
  expiresAt?: number
  /** What virsh reads from /dev/stdin. It ends early if this throws. */
  input?: AsyncIterable<Uint8Array>
}

/**
 * Runs in a process group of its own, with a timer that kills the group: virsh, and its ssh. The timer is a process and
 * not one of ours, so that it also fires when this worker is frozen or dead. `$0` is the deadline in seconds.
 */
const withDeadline = (command: string): string => `
  (command -p sleep "$0" && kill -KILL 0) </dev/null >/dev/null 2>&1 &
  ${command}
  status=$?; trap '' TERM; kill 0; exit $status`

export const COMMAND_NOT_FOUND = 127

export function startVirsh(
  uri: string,
  args: string[],
  deadlineMs: number,
  command = 'virsh "$@"',
): ChildProcessWithoutNullStreams {
  const shell = ['-c', withDeadline(command), String(deadlineMs / 1000), '-q', '-c', uri, ...args]
  return spawn('/bin/sh', shell, { env: virshEnvironment(), detached: true })
}

/** A shell reports a command that a signal ended as 128 plus the signal's number. */
export const wasKilled = (status: number | null): boolean => status === null || status >= 128

/** Await nothing between this and the write. */
export function refuseExpired(expiresAt: number | undefined): void {
  if (expiresAt && Date.now() > expiresAt)
    throw new CloudError('busy', 'Nodeyard was held up just before a write to libvirt, so it was not sent.')
}

export function noAnswer({ write, deadlineMs }: RunOptions, waitedMs: number): CloudError {
  const cause = waitedMs >= deadlineMs ? `did not answer within ${deadlineMs / 1000} s` : 'was cut off'
  return new CloudError(write ? 'outcome-unknown' : 'unreachable', `libvirt ${cause}.`)
}

/** Runs virsh once. A single argument is a script; several are one command, whose values stay as they are. */
export function runVirsh(
  settings: HostSettings,
  args: string[],
  options: RunOptions,
): Promise<Output & { ok: boolean }> {
  const { deadlineMs, expiresAt, input } = options
  return withUri(settings, async (uri) => {
    refuseExpired(expiresAt)
    const startedAt = performance.now()
    // Node gives a child a socket as its input, which virsh cannot open as a file. `cat` turns it into a pipe.
    const child = startVirsh(uri, args, deadlineMs, input && 'cat | virsh "$@"')
    if (input) pipeline(input, child.stdin).catch(() => child.stdin.destroy())
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
    if (status === COMMAND_NOT_FOUND) throw missingVirsh()
    if (wasKilled(status)) throw noAnswer(options, performance.now() - startedAt)
    return { ok: status === 0, stdout, stderr }
  })
}
