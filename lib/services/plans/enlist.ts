import { and, eq, gte, isNotNull, isNull, notInArray, or, type SQLWrapper, sql } from 'drizzle-orm'
import type { Transaction } from '@/db/client'
import { operations, type Plan, plans, resources } from '@/db/schema'
import { kindOf } from '@/lib/providers/specs'
import { ServiceError } from '../errors'

export const stale = (reason: string): ServiceError => new ServiceError('stale', `${reason} Make a new plan.`)

export const EXPIRED = "This plan is more than a day old, or its account's settings have changed."
export const expired = (): ServiceError => stale(EXPIRED)

/** Keeps the name for a resource that is about to be created, and refuses a second plan for it. */
export async function reserveName(tx: Transaction, { ref, accountId, name }: Plan): Promise<void> {
  const holders = await tx
    .select({ id: resources.id, goneAt: resources.goneAt })
    .from(resources)
    .where(
      and(
        eq(resources.accountId, accountId),
        eq(resources.kind, ref.kind),
        eq(resources.scope, ref.scope),
        or(eq(resources.name, name), eq(resources.cloudName, ref.cloudName)),
        or(isNull(resources.goneAt), isNotNull(resources.applied)),
      ),
    )
  if (holders.some(({ goneAt }) => !goneAt)) throw stale(`${name} has been created since this plan was made.`)
  // The new one takes the place of a namesake that was listed as gone.
  for (const { id } of holders) await tx.update(resources).set({ applied: null }).where(eq(resources.id, id))
}

/** What a row holds from the moment that its creation is applied, until the cloud has been read. */
export function awaitedColumns(
  plan: Plan,
): Pick<typeof resources.$inferInsert, 'state' | 'phase' | 'observed' | 'applied' | 'wantedNodes' | 'pool' | 'goneAt'> {
  const spec = plan.after ?? {}
  return {
    state: 'Requested',
    phase: 'creating',
    observed: spec,
    applied: spec,
    wantedNodes: plan.nodesAfter,
    pool: kindOf(plan.kind).pool?.read(spec),
    goneAt: null,
  }
}

/** The id of the row that the plan's operation belongs to. If the plan creates it, also the write that makes the row. */
export async function enlistResource(
  tx: Transaction,
  plan: Plan,
  fileSet?: string | null,
): Promise<{ id: string; insert?: SQLWrapper }> {
  if (plan.resourceId !== null) {
    await refuseOvertaken(tx, plan, plan.resourceId)
    return { id: plan.resourceId }
  }
  await reserveName(tx, plan)
  const id = crypto.randomUUID()
  const { accountId, name, clusterId } = plan
  const { category } = kindOf(plan.kind)
  const row = { ...plan.ref, ...awaitedColumns(plan), id, accountId, name, clusterId, category, fileSet }
  return { id, insert: tx.insert(resources).values(row) }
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
        or(
          notInArray(plans.action, ['verb', 'clean-up', 'write-secret']),
          sql`${plans.nodesAfter} <> ${plans.nodesBefore}`,
        ),
      ),
    )
    .limit(1)
  if (rival && plan.action !== 'none')
    throw stale(`${rival.actor} has applied "${rival.title}" since this plan was made.`)
}
