import { describeBytes } from '@/lib/core/words'

const BAR_WIDTH = 30

/** Passes chunks through, and shows how far they have got: a bar on a terminal, and elsewhere a line at each tenth. */
export async function* withProgress(chunks: AsyncIterable<Buffer>, totalBytes: number): AsyncIterable<Buffer> {
  const { isTTY } = process.stderr
  let [sent, shown] = [0, -1]
  for await (const chunk of chunks) {
    yield chunk
    sent += chunk.length
    const percent = Math.min(100, Math.floor((sent / totalBytes) * 100))
    const step = isTTY ? percent : Math.floor(percent / 10)
    if (step === shown) continue
    shown = step
    const bar = '#'.repeat(Math.floor((percent * BAR_WIDTH) / 100)).padEnd(BAR_WIDTH, '-')
    const line = `[${bar}] ${String(percent).padStart(3)}% of ${describeBytes(totalBytes)}`
    process.stderr.write(isTTY && percent < 100 ? `${line}\r` : `${line}\n`)
  }
}
