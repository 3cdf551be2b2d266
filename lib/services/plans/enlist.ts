import { and, eq, gte, isNotNull, isNull, or, sql } from 'drizzle-orm'
import type { Transaction } from '@/db/client'
import { operations, type Plan, plans, resources } from '@/db/schema'
import { kindOf } from '@/lib/providers/specs'
import { ServiceError } from '../errors'

export const stale = (reason: string): ServiceError => new ServiceError('stale', `${reason} Make a new plan.`)

export const expired = (): ServiceError =>
  stale("This plan is more than a day old, or its account's settings have changed.")

/** Keeps the name for a resource that is about to be created, and refuses a second plan for it. */
export async function reserveName(tx: Transaction, plan: Plan): Promise<void> {
  const sameName = and(
    eq(resources.accountId, plan.accountId),
    eq(resources.kind, plan.kind),
    eq(resources.scope, plan.ref.scope),
  )
  const isNamed = or(eq(resources.name, plan.name), eq(resources.cloudName, plan.ref.cloudName))
  if (await tx.$count(resources, and(sameName, isNamed, isNull(resources.goneAt)))) {
    throw stale(`${plan.name} has been created since this plan was made.`)
  }
  // The new one takes the place of a namesake that was listed as gone.
  await tx
    .update(resources)
    .set({ applied: null })
    .where(and(sameName, isNamed, isNotNull(resources.applied)))
}

/** What a row holds from the moment that its creation is applied, until the cloud has been read. */
export function awaitedColumns(
  plan: Plan,
): Pick<typeof resources.$inferInsert, 'state' | 'phase' | 'observed' | 'applied' | 'wantedNodes' | 'goneAt'> {
  const spec = plan.after ?? {}
  return {
    state: 'Requested',
    phase: 'creating',
    observed: spec,
    applied: spec,
    wantedNodes: plan.nodesAfter,
    goneAt: null,
  }
}

/** The id of the row that the plan's operation belongs to, made now if the plan creates it. */
export async function enlistResource(tx: Transaction, plan: Plan): Promise<string> {
  if (plan.resourceId !== null) {
    await refuseOvertaken(tx, plan, plan.resourceId)
    return plan.resourceId
  }
  await reserveName(tx, plan)
  const id = crypto.randomUUID()
  const { accountId, name, clusterId } = plan
  await tx.insert(resources).values({
    ...plan.ref,
    ...awaitedColumns(plan),
    id,
    accountId,
    name,
    clusterId,
    category: kindOf(plan.kind).category,
  })
  return id
}

/** Another plan that was applied after this one was made is about to change what this one showed. */
async function refuseOvertaken(tx: Transaction, plan: Plan, resourceId: string): Promise<void> {
  const [rival] = await tx
    .select({ title: plans.title, actor: operations.actorEmail })
    .from(operations)
    .innerJoin(plans, eq(plans.id, operations.planId))
    .where(
      and(
        eq(operations.resourceId, resourceId),
        isNull(operations.finishedAt),
        gte(operations.createdAt, plan.createdAt),
        or(isNull(plans.verb), sql`${plans.nodesAfter} <> ${plans.nodesBefore}`),
      ),
    )
    .limit(1)
  if (rival && plan.action !== 'none')
    throw stale(`${rival.actor} has applied "${rival.title}" since this plan was made.`)
}
