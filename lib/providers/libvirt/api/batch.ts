import { randomBytes } from 'node:crypto'
import { virshError } from './errors'
import type { Output } from './process'
import { unreadableReply } from './replies'

/** Linux refuses an argument of more than 128 KiB. */
const MAX_SCRIPT_BYTES = 120_000
/** A virsh that was built without a line editor cuts a longer line in two, and runs the rest as a command. */
const MAX_TYPED_LINE_LENGTH = 1000

export interface Script {
  /** Its first command. */
  action: string
  text: string
  /** Printed on both of virsh's outputs when the script has ended. */
  endMarker: string
  /** False when a value is long, or holds a character that a session's line editor could take for a key. */
  isTypable: boolean
}

interface PendingRead {
  line: string
  resolve(output: string): void
  reject(error: unknown): void
}

/** virsh splits a script as a shell would. */
const quote = (word: string): string => (/^[\w.:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)

const lineOf = (args: string[]): string => args.map(quote).join(' ')

const canType = (line: string): boolean => line.length <= MAX_TYPED_LINE_LENGTH && /^[ -~]*\n$/.test(line)

/** A session echoes what is typed. The quotes make that echo differ from the marker that `echo` then prints. */
function markerOf(letter: string, id: string): [printed: string, typed: string] {
  return [`${letter}${id}`, `${letter}'${id}'`]
}

const newId = (): string => randomBytes(6).toString('hex')

function scriptOf(action: string, lines: string[], id: string): Script {
  const [endMarker, end] = markerOf('Z', id)
  return {
    action,
    text: `${lines.join('')}echo ${end};echo --err ${end}\n`,
    endMarker,
    isTypable: lines.every(canType),
  }
}

export const scriptOfCommand = (args: string[]): Script => scriptOf(args[0] ?? '', [`${lineOf(args)}\n`], newId())

/**
 * Gathers the reads that are asked for in one turn of the event loop into one virsh script. That is what keeps the
 * number of calls the same for 200 domains as for one.
 */
export function batched(run: (script: Script) => Promise<Output>): (...args: string[]) => Promise<string> {
  const id = newId()
  const [marker, mark] = markerOf('M', id)
  let open: { action: string; reads: PendingRead[]; bytes: number } | undefined

  async function send(action: string, reads: PendingRead[]): Promise<void> {
    try {
      const script = scriptOf(
        action,
        reads.map(({ line }) => line),
        id,
      )
      const { stdout, stderr } = await run(script)
      const [outputs, errors] = [stdout.split(marker), stderr.split(`error: ${marker}\n`)]
      if (outputs.length !== reads.length * 2 + 1) {
        const said = errors.join('').replace(`error: ${script.endMarker}`, '').trim()
        throw said ? virshError(said, false) : unreadableReply(action, 'it is incomplete.')
      }
      for (const [position, read] of reads.entries()) {
        const said = errors[position] ?? ''
        if (said.includes('error:')) read.reject(virshError(said, false))
        else read.resolve(outputs[position * 2 + 1] ?? '')
      }
    } catch (error) {
      for (const read of reads) read.reject(error)
    }
  }

  return (...args) =>
    new Promise((resolve, reject) => {
      const line = `echo ${mark};${lineOf(args)};echo ${mark};echo --err ${mark}\n`
      const bytes = Buffer.byteLength(line)
      if (!open || open.bytes + bytes > MAX_SCRIPT_BYTES) {
        const batch = { action: args[0] ?? '', reads: [], bytes: 0 }
        open = batch
        setImmediate(() => {
          if (open === batch) open = undefined
          void send(batch.action, batch.reads)
        })
      }
      open.reads.push({ line, resolve, reject })
      open.bytes += bytes
    })
}
