import { readFile, writeFile } from 'node:fs/promises'
import path from 'node:path'
import type { DriverContext } from '@/lib/core/driver'
import type { HostSettings } from '../specs/account'
import { batched } from './batch'
import { type RunOptions, runVirsh } from './process'
import { sessionPool } from './session'
import { withFolder } from './temp-folder'
import { sendWrite } from './writes'

const READ_DEADLINE_MS = 45_000
const GUEST_DEADLINE_MS = 10_000
const WRITE_DEADLINE_MS = 120_000
const UPLOAD_DEADLINE_MS = 60 * 60_000
/** A worker that has stood still for this long may have been replaced since it was allowed to write. */
const PERMIT_MS = 10_000
/** By this long after it was asked for, a write has been carried out or its process has been killed. */
export const MAX_WRITE_MS = PERMIT_MS + WRITE_DEADLINE_MS

/** Sessions are renewed, so that a key which the host no longer accepts is soon noticed, and idle processes end. */
const READING = { reuseMs: 120_000, killMs: 120_000 + READ_DEADLINE_MS }
/** A session is older than any write that it takes, so its death also keeps that write's deadline. */
const WRITING = { reuseMs: 10_000, killMs: WRITE_DEADLINE_MS }

/** Give every value after its option's name, as in `'--domain', uuid`, so that none can be taken for an option. */
export interface Virsh {
  read(...args: string[]): Promise<string>
  /** A read that waits on a guest. It runs apart from the others, so that a guest that hangs holds up no listing. */
  askGuest(...args: string[]): Promise<string>
  /** A read whose answer comes as a file. */
  download(...args: string[]): Promise<Buffer>
  write(...args: string[]): Promise<void>
  writeWithFile(content: string | Uint8Array, ...args: string[]): Promise<void>
  /** A write that lasts as long as its input does, up to an hour. */
  writeWithStream(content: AsyncIterable<Uint8Array>, ...args: string[]): Promise<void>
}

export function createVirsh(settings: HostSettings, context: DriverContext, closed: AbortSignal): Virsh {
  const inSession = sessionPool(settings, READING, closed)
  const writer = { settings, inSession: sessionPool(settings, WRITING, closed) }
  const reader = (deadlineMs: number): Virsh['read'] =>
    batched(async (script) => {
      await context.beforeCall({ action: script.action, write: false })
      const options = { write: false, deadlineMs }
      return script.isTypable ? inSession(script, options) : runVirsh(settings, [script.text], options)
    })

  const read = reader(READ_DEADLINE_MS)

  async function command(args: string[], options: Pick<RunOptions, 'deadlineMs' | 'input'>): Promise<void> {
    const expiresAt = Date.now() + PERMIT_MS
    await context.beforeCall({ action: args[0] ?? '', write: true })
    await sendWrite(writer, args, { ...options, write: true, expiresAt })
  }
  const write = (...args: string[]): Promise<void> => command(args, { deadlineMs: WRITE_DEADLINE_MS })

  return {
    read,
    askGuest: reader(GUEST_DEADLINE_MS),
    write,
    writeWithStream: (input, ...args) =>
      command([...args, '--file', '/dev/stdin'], { deadlineMs: UPLOAD_DEADLINE_MS, input }),
    download: (...args) =>
      withFolder(async (folder) => {
        const file = path.join(folder, 'output')
        await read(...args, '--file', file)
        return readFile(file)
      }),
    writeWithFile: (content, ...args) =>
      withFolder(async (folder) => {
        const file = path.join(folder, 'input')
        await writeFile(file, content, { mode: 0o600 })
        await write(...args, '--file', file)
      }),
  }
}
