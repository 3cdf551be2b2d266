import clsx from 'clsx'
import type { ReactNode } from 'react'
import type { OverviewView } from '@/lib/services/overview/views'
import { paths } from '../paths'
import { BEST_FIRST, HEALTH_MARK, HealthBar } from '../status/health-bar'
import { Link } from '../ui/link'

/** Wanted against healthy. Its marks are the health map's legend too. */
export function FleetSummary({ nodes }: { nodes: OverviewView['nodes'] }): ReactNode {
  return (
    <section aria-label="Nodes" className="flex flex-wrap items-center gap-x-10 gap-y-3 rounded-md border p-4 sm:px-5">
      <div className="min-w-0 flex-1 basis-72 space-y-2.5">
        <p className="text-faint">
          <span className="mr-1 font-medium text-3xl text-ink tabular-nums tracking-tight">
            {nodes.healthy.toLocaleString('en-US')}
          </span>{' '}
          of {nodes.wanted.toLocaleString('en-US')} wanted nodes are healthy
        </p>
        <HealthBar counts={nodes} className="h-2" />
      </div>
      <div className="-mx-2 grid grid-cols-3 max-sm:w-full sm:grid-cols-5 sm:gap-2">
        {BEST_FIRST.map((health) => (
          <Link key={health} href={paths.nodes({ health })} className="space-y-1 rounded p-2 hover:bg-hover">
            <span className="eyebrow flex items-center gap-1.5">
              <span className={clsx('size-2.5 shrink-0 rounded-xs', HEALTH_MARK[health])} />
              {health}
            </span>
            <span className={clsx('block text-lg tabular-nums', nodes[health] === 0 && 'text-faint')}>
              {nodes[health].toLocaleString('en-US')}
            </span>
          </Link>
        ))}
      </div>
    </section>
  )
}
