'use client'

import { Layers } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AccountView } from '@/lib/services/accounts/views'
import type { OverviewView } from '@/lib/services/overview/views'
import type { PlanView } from '@/lib/services/plans/views'
import { AccountName } from '../accounts/account-name'
import { type Listed, useLiveView } from '../data/use-live'
import { AwaitedPlans } from '../operations/awaited-plans'
import { apiPath, paths } from '../paths'
import { StatusBadge } from '../status/badges'
import { Empty } from '../ui/empty'
import { Link } from '../ui/link'
import { Page, Section } from '../ui/page'
import { Ago } from '../ui/time'
import { Concerns } from './concerns'
import { FleetSummary } from './fleet-summary'
import { HealthMap } from './health-map'

interface OverviewPageProps {
  initial: OverviewView
  awaited: Listed<PlanView>
  createPool: ReactNode
}

export function OverviewPage({ initial, awaited, createPool }: OverviewPageProps): ReactNode {
  const overview = useLiveView(apiPath('overview'), initial)
  const { pools, poolCount } = overview
  return (
    <Page title="Overview" actions={createPool}>
      <FleetSummary nodes={overview.nodes} />
      <AwaitedPlans initial={awaited} />
      <div className="grid grid-cols-1 items-start gap-6 xl:grid-cols-[minmax(0,1fr)_22rem]">
        <Concerns overview={overview} />
        <Section title="Accounts" aside="Last read">
          <AccountAges accounts={overview.accounts} />
        </Section>
      </div>
      <Section
        title="Health by pool and zone"
        aside={poolCount > pools.length && `The worst ${pools.length} of ${poolCount}`}
      >
        {pools.length > 0 ? (
          <HealthMap pools={pools} />
        ) : (
          <Empty icon={Layers} title="No pools">
            Each pool shows here with a square for every node.
          </Empty>
        )}
      </Section>
    </Page>
  )
}

function AccountAges({ accounts }: { accounts: AccountView[] }): ReactNode {
  const worstFirst = accounts.toSorted((a, b) => Number(a.status === 'fresh') - Number(b.status === 'fresh'))
  return (
    <ul className="max-h-96 divide-y overflow-y-auto rounded-md border">
      {worstFirst.map(({ id, name, sandbox, status, listedAt }) => (
        <li key={id}>
          <Link
            href={paths.account(id)}
            className="flex h-10 items-center gap-2 px-3.5 text-sm -outline-offset-2 hover:bg-panel"
          >
            <AccountName {...{ name, sandbox }} />
            <span className="ml-auto text-faint">{listedAt && <Ago at={listedAt} />}</span>
            <StatusBadge status={status} />
          </Link>
        </li>
      ))}
    </ul>
  )
}
