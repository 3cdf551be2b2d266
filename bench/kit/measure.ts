export function quantile(samples: number[], share: number) {
  const sorted = samples.toSorted((a, b) => a - b)
  return sorted[Math.max(0, Math.ceil(share * sorted.length) - 1)]
}

export const median = (samples: number[]) => quantile(samples, 0.5)

/** In milliseconds, as every time here. */
export async function timed(work: () => Promise<unknown>) {
  const began = performance.now()
  await work()
  return performance.now() - began
}

export async function repeat<Sample>(rounds: number, sample: (round: number) => Promise<Sample>) {
  const samples: Sample[] = []
  for (let round = 0; round < rounds; round += 1) samples.push(await sample(round))
  return samples
}

export const medianTime = async (rounds: number, work: (round: number) => Promise<unknown>) =>
  median(await repeat(rounds, (round) => timed(() => work(round))))

/** A command that failed has done other work than the one that is timed. */
export async function succeeded<Result extends { status: number | null; stdout: string; stderr: string }>(
  running: Promise<Result>,
) {
  const result = await running
  if (result.status !== 0) throw new Error(`${result.stdout}${result.stderr}`.slice(-3000))
  return result
}
