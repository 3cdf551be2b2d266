import clsx from 'clsx'
import type { ReactNode } from 'react'
import { HEALTHS, type Health, type HealthCounts } from '@/lib/core/observation'

/** Each differs in shape as well as in colour. */
export const HEALTH_MARK: Record<Health, string> = {
  healthy: 'bg-good-fill',
  pending: 'border-2 border-busy-fill',
  unhealthy: 'hatched bg-bad-fill',
  stopped: 'border border-control bg-hover',
  unknown: 'border border-warn border-dashed bg-warn-tint',
}

const HEALTH_FILL: Record<Health, string> = {
  healthy: 'bg-good-fill',
  pending: 'bg-busy-fill',
  unhealthy: 'hatched bg-bad-fill',
  stopped: 'bg-control',
  unknown: 'bg-warn-fill',
}

export const BEST_FIRST = HEALTHS.toReversed()

export const totalOf = (counts: HealthCounts): number => HEALTHS.reduce((sum, health) => sum + counts[health], 0)

export function describeHealth(counts: HealthCounts): string {
  const present = BEST_FIRST.filter((health) => counts[health] > 0)
  return present.map((health) => `${counts[health]} ${health}`).join(', ') || 'No nodes'
}

/** Nodes that are wanted but absent leave the end of the bar empty. */
export function HealthBar({
  counts,
  className,
}: {
  counts: HealthCounts & { wanted?: number }
  className?: string
}): ReactNode {
  const missing = (counts.wanted ?? 0) - totalOf(counts)
  const description = describeHealth(counts)
  return (
    <span
      role="img"
      aria-label={description}
      title={description}
      className={clsx('flex gap-px overflow-hidden rounded-xs bg-line', className)}
    >
      {BEST_FIRST.filter((health) => counts[health] > 0).map((health) => (
        <span key={health} className={clsx('min-w-1', HEALTH_FILL[health])} style={{ flexGrow: counts[health] }} />
      ))}
      {missing > 0 && <span style={{ flexGrow: missing }} />}
    </span>
  )
}

/** Healthy against wanted. */
export function NodeTally({ nodes }: { nodes: HealthCounts & { wanted: number } }): ReactNode {
  return (
    <span className="inline-flex items-center gap-2.5 whitespace-nowrap">
      <HealthBar counts={nodes} className="h-1.5 w-14" />
      <span className="tabular-nums">
        {nodes.healthy.toLocaleString('en-US')}
        <span className="text-faint"> of {nodes.wanted.toLocaleString('en-US')}</span>
      </span>
    </span>
  )
}
