import type { Metadata } from 'next'
import { cache, type ReactNode } from 'react'
import { applyPlanAction } from '@/app/_actions/plans'
import { orNotFound, pageCaller, type RouteProps } from '@/app/_lib/page-data'
import { paths } from '@/components/paths'
import { PlanReview } from '@/components/plans/plan-review'
import { SandboxBadge } from '@/components/status/badges'
import { ButtonLink } from '@/components/ui/button'
import { Page } from '@/components/ui/page'
import { Ago } from '@/components/ui/time'
import { kindOf } from '@/lib/providers/specs'
import { getPlan } from '@/lib/services/plans/get'

const load = cache(async (id: string) => orNotFound(getPlan(await pageCaller(paths.plan(id)), id)))

export async function generateMetadata({ params }: RouteProps): Promise<Metadata> {
  return { title: (await load((await params).id)).title }
}

export default async function Plan({ params }: RouteProps): Promise<ReactNode> {
  const plan = await load((await params).id)
  const { resourceId: id, operationId } = plan
  const back = id ? paths.resource({ id, category: kindOf(plan.kind).category }) : paths.overview()
  return (
    <Page
      title={plan.title}
      badges={plan.sandbox && <SandboxBadge />}
      description={
        <>
          A plan for {plan.account}, made by {plan.author} <Ago at={plan.createdAt} />
        </>
      }
    >
      <div className="max-w-3xl">
        <PlanReview
          plan={plan}
          apply={applyPlanAction}
          back={!operationId && <ButtonLink href={back}>Leave it</ButtonLink>}
        />
      </div>
    </Page>
  )
}
