import { HEALTHS, type Health, type HealthCounts, type ZoneHealth } from './observation'

const noNodes = (): HealthCounts => ({ healthy: 0, pending: 0, unhealthy: 0, stopped: 0, unknown: 0 })

export function totalOf(counts: HealthCounts): number {
  return HEALTHS.reduce((sum, health) => sum + counts[health], 0)
}

export function sumCounts(all: readonly HealthCounts[]): HealthCounts {
  const sum = noNodes()
  for (const counts of all) for (const health of HEALTHS) sum[health] += counts[health]
  return sum
}

const byZone = (a: ZoneHealth, b: ZoneHealth): number => (a.zone ?? '').localeCompare(b.zone ?? '')

export function countByZone(nodes: readonly { zone: string | null; health: Health }[]): ZoneHealth[] {
  const zones = new Map<string | null, ZoneHealth>()
  for (const { zone, health } of nodes) {
    const counts = zones.get(zone) ?? { zone, ...noNodes() }
    counts[health] += 1
    zones.set(zone, counts)
  }
  return [...zones.values()].sort(byZone)
}

export function mergeZones(all: readonly ZoneHealth[]): ZoneHealth[] {
  const names = [...new Set(all.map(({ zone }) => zone))]
  return names.map((zone) => ({ zone, ...sumCounts(all.filter((item) => item.zone === zone)) })).sort(byZone)
}

/** The same nodes, once nothing recent vouches for them. */
export function asUnknown(counts: ZoneHealth): ZoneHealth {
  return { zone: counts.zone, ...noNodes(), unknown: totalOf(counts) }
}
