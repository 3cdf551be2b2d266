const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
] as const

/** "3 min 12 s": the largest unit that fits, and the next one when `parts` is 2. */
export function formatDuration(ms: number, parts: 1 | 2 = 2): string {
  const seconds = Math.max(0, Math.floor(ms / 1000))
  const largest = UNITS.findIndex(([, size]) => seconds >= size)
  if (largest < 0) return 'under 1 s'
  let rest = seconds
  return UNITS.slice(largest, largest + parts)
    .flatMap(([unit, size]) => {
      const amount = Math.floor(rest / size)
      rest %= size
      return amount > 0 ? `${amount} ${unit}` : []
    })
    .join(' ')
}

export function formatAgo(ms: number): string {
  return ms < 5000 ? 'just now' : `${formatDuration(ms, 1)} ago`
}
