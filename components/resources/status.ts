import type { ResourceView } from '@/lib/services/resources/views'

/** Some clouds call a pool ready whatever its nodes do. A cluster's word is about its control plane. */
export function statusOf({ phase, category, nodes }: ResourceView): ResourceView['phase'] {
  return phase === 'ready' && category !== 'cluster' && nodes.unhealthy > 0 ? 'degraded' : phase
}
