import type { Metadata } from 'next'
import { cache, type ReactNode } from 'react'
import { refreshAccountAction, removeAccountAction } from '@/app/_actions/accounts'
import { setGuardRailsAction } from '@/app/_actions/oversight'
import { orNotFound, pageCaller, type RouteProps } from '@/app/_lib/page-data'
import { AccountPage } from '@/components/accounts/account-page'
import { paths } from '@/components/paths'
import { getAccount } from '@/lib/services/accounts/get'

const load = cache(async (id: string) => orNotFound(getAccount(await pageCaller(paths.account(id)), id)))

export async function generateMetadata({ params }: RouteProps): Promise<Metadata> {
  return { title: (await load((await params).id)).name }
}

export default async function Account({ params }: RouteProps): Promise<ReactNode> {
  return (
    <AccountPage
      initial={await load((await params).id)}
      refresh={refreshAccountAction}
      remove={removeAccountAction}
      setGuardRails={setGuardRailsAction}
    />
  )
}
