import { randomBytes } from 'node:crypto'
import { virshError } from './errors'
import type { Finished } from './process'

/** Linux refuses an argument of more than 128 KiB. */
const LONGEST_SCRIPT_BYTES = 120_000

interface Waiting {
  line: string
  resolve(output: string): void
  reject(error: unknown): void
}

/** virsh splits a script as a shell would. */
const quote = (word: string): string => (/^[\w.:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)

/**
 * Gathers the reads that are asked for in one turn of the event loop into one virsh script. That is what keeps the
 * number of processes, and of SSH logins, the same for 200 domains as for one.
 */
export function batched(run: (script: string) => Promise<Finished>): (...args: string[]) => Promise<string> {
  const marker = `M${randomBytes(6).toString('hex')}`
  let open: { reads: Waiting[]; bytes: number } | undefined

  async function send(reads: Waiting[]): Promise<void> {
    try {
      const { stdout, stderr } = await run(reads.map(({ line }) => line).join(''))
      const [outputs, errors] = [stdout.split(marker), stderr.split(`error: ${marker}\n`)]
      if (outputs.length <= reads.length) throw virshError(stderr, false)
      for (const [position, read] of reads.entries()) {
        const said = errors[position] ?? ''
        if (said.includes('error:')) read.reject(virshError(said, false))
        else read.resolve(outputs[position] ?? '')
      }
    } catch (error) {
      for (const read of reads) read.reject(error)
    }
  }

  return (...args) =>
    new Promise((resolve, reject) => {
      const line = `${args.map(quote).join(' ')};echo ${marker};echo --err ${marker};`
      const bytes = Buffer.byteLength(line)
      if (!open || open.bytes + bytes > LONGEST_SCRIPT_BYTES) {
        const batch = { reads: [], bytes: 0 }
        open = batch
        setImmediate(() => {
          if (open === batch) open = undefined
          void send(batch.reads)
        })
      }
      open.reads.push({ line, resolve, reject })
      open.bytes += bytes
    })
}
