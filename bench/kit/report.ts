export const whole = (value: number) => Math.round(value).toLocaleString('en')

export const duration = (ms: number) =>
  ms >= 1000 ? `${(ms / 1000).toFixed(2)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`

export const size = (bytes: number) => (bytes >= 1e7 ? `${whole(bytes / 1e6)} MB` : `${whole(bytes / 1e3)} kB`)

export function report(work: string, figures: string) {
  console.log(`  ${work.padEnd(46)} ${figures}`)
}

/** One line with both figures and their ratio. `goal` is the most that the ratio may be. */
export function compare(work: string, ours: number, other: number, goal?: number, show = duration) {
  const ratio = ours / other
  const verdict = goal === undefined ? '' : `, goal ${goal}×: ${ratio <= goal ? 'met' : 'MISSED'}`
  report(work, `${show(ours)} against ${show(other)}: ${ratio.toFixed(ratio < 0.1 ? 3 : 2)}×${verdict}`)
}
