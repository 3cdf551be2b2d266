import { and, eq, inArray, isNotNull, isNull, notInArray, or, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import type { Transaction } from '@/db/client'
import { operations, type Plan, plans, resources } from '@/db/schema'
import { kindOf } from '@/lib/providers/specs'
import { ServiceError } from '../errors'

export const stale = (reason: string): ServiceError => new ServiceError('stale', `${reason} Make a new plan.`)

export const EXPIRED = "This plan is more than a day old, or its account's settings have changed."
export const expired = (): ServiceError => stale(EXPIRED)

/** Keeps the names for one account's resources that are about to be created, and refuses a second plan for any. */
export async function reserveNames(tx: Transaction, creations: Plan[]): Promise<void> {
  const [first] = creations
  if (!first) return
  const { id, kind, scope, name, cloudName, goneAt } = resources
  const [names, cloudNames] = [creations.map((plan) => plan.name), creations.map(({ ref }) => ref.cloudName)]
  const namesakes = await tx
    .select({ id, kind, scope, name, cloudName, goneAt })
    .from(resources)
    .where(
      and(
        eq(resources.accountId, first.accountId),
        inArray(kind, [...new Set(creations.map((plan) => plan.kind))]),
        or(inArray(name, names), inArray(cloudName, cloudNames)),
        or(isNull(goneAt), isNotNull(resources.applied)),
      ),
    )
  for (const { ref, name } of creations) {
    const holders = namesakes.filter(
      (row) =>
        row.kind === ref.kind && row.scope === ref.scope && (row.name === name || row.cloudName === ref.cloudName),
    )
    if (holders.some(({ goneAt }) => !goneAt)) throw stale(`${name} has been created since this plan was made.`)
    // The new one takes the place of a namesake that was listed as gone.
    for (const holder of holders) await tx.update(resources).set({ applied: null }).where(eq(id, holder.id))
    namesakes.push({ ...ref, id: '', name, goneAt: null })
  }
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

/** The row of a resource that the plan creates. */
export function awaitedRow(plan: Plan, id: string, fileSet?: string | null): typeof resources.$inferInsert {
  const { accountId, name, clusterId } = plan
  const { category } = kindOf(plan.kind)
  return { ...plan.ref, ...awaitedColumns(plan), id, accountId, name, clusterId, category, fileSet }
}

/** Another plan that was applied after one of these was made is about to change what that showed. */
export async function refuseOvertaken(tx: Transaction, applied: Plan[]): Promise<void> {
  const changes = applied.filter(({ action }) => action !== 'none')
  const ids = changes.flatMap(({ resourceId }) => resourceId ?? [])
  if (ids.length === 0) return
  const { resourceId, createdAt, actorEmail } = operations
  const unfinished = await tx
    .select({ resourceId, createdAt, actorEmail, title: plans.title })
    .from(operations)
    .innerJoin(plans, eq(plans.id, operations.planId))
    .where(
      and(
        isAmong(resourceId, ids),
        isNull(operations.finishedAt),
        or(
          notInArray(plans.action, ['verb', 'clean-up', 'write-secret']),
          sql`${plans.nodesAfter} <> ${plans.nodesBefore}`,
        ),
      ),
    )
  const rival = unfinished.find((each) =>
    changes.some((plan) => plan.resourceId === each.resourceId && plan.createdAt <= each.createdAt),
  )
  if (rival) throw stale(`${rival.actorEmail} has applied "${rival.title}" since this plan was made.`)
}
