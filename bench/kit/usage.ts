import { readFileSync } from 'node:fs'

const TICK_MS = 10

function read(pid: number, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    // It has ended since it was listed.
    return ''
  }
}

function family(pid: number): number[] {
  const children = read(pid, `task/${pid}/children`).split(' ').filter(Boolean)
  return [pid, ...children.flatMap((child) => family(Number(child)))]
}

/** Resident bytes of a process and all below it. What they share counts once for each. */
export const memoryOfEach = (pid: number) =>
  family(pid).map((member) => ({
    name: /\w+(?=\.js)|next-server/.exec(read(member, 'cmdline'))?.[0] ?? 'launcher',
    bytes: 1024 * Number(/VmRSS:\s+(\d+)/.exec(read(member, 'status'))?.[1] ?? 0),
  }))

export const memoryOf = (pid: number) => memoryOfEach(pid).reduce((sum, { bytes }) => sum + bytes, 0)

/** Processor time so far of a process and all below it. */
export function cpuOf(pid: number) {
  const ticks = family(pid).flatMap((member) => read(member, 'stat').split(') ')[1]?.split(' ').slice(11, 13) ?? [])
  return ticks.reduce((sum, count) => sum + Number(count) * TICK_MS, 0)
}

/** Answers the function that stops watching and gives the peak. */
export function watchMemory(pid: number) {
  let peak = 0
  const timer = setInterval(() => {
    peak = Math.max(peak, memoryOf(pid))
  }, 250).unref()
  return () => {
    clearInterval(timer)
    return peak
  }
}
