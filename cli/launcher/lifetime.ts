import { stopRequested } from './signals'

/** Registers something to undo. Whatever was started last is stopped first. */
export type OnStop = (stop: () => unknown) => void

/** Runs `work`, then undoes all that it registered, whether or not it failed. */
export async function withCleanUp<Result>(work: (onStop: OnStop) => Promise<Result>): Promise<Result> {
  const stops: (() => unknown)[] = []
  try {
    return await work((stop) => void stops.push(stop))
  } finally {
    for (const stop of stops.reverse()) await stop()
  }
}

/** Until `start` has finished, a signal ends the launcher at once, and its children with it. */
export const runUntilStopped = (start: (onStop: OnStop) => Promise<() => void>): Promise<void> =>
  withCleanUp(async (onStop) => {
    const announce = await start(onStop)
    const stopping = stopRequested()
    announce()
    await stopping
  })
