import { and, eq, isNull, or } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database, type Queryable } from '@/db/client'
import { readTogether } from '@/db/read-together'
import { type Account, accounts, approvals, type Plan, plans, resources, users } from '@/db/schema'
import { breaksProtection } from '@/lib/core/assess/assess'
import type { RailRefusal, RefusalCode } from '@/lib/core/refusal'
import { atLeast } from '@/lib/core/roles'
import { approvalRefusal } from './approval-rule'
import { ceilingRefusal } from './ceiling'
import { joinedAccountOf, joinRefusal } from './join-rails'
import { leftoverInUse } from './leftover-use'
import { foldRoles, heldRoles, type Roles, roleOn } from './roles'

export function readOnlyRefusal(account: Account): string | undefined {
  if (process.env.NODEYARD_READ_ONLY === '1') return 'This server was started with --read-only.'
  if (account.readOnly) return `${account.name} is read-only.`
}

/** A plan that was reviewed for one project or host must not be carried out, or carried on, in another. */
function movedRefusal(account: Account, plan: Plan): string | undefined {
  if (plan.placeVersion !== account.placeVersion)
    return `The settings of ${account.name} have changed since this plan was made. Make a new plan.`
}

const coded = (code: RefusalCode, message: string | undefined): RailRefusal | undefined =>
  message === undefined ? undefined : { code, message }

/** What stands in a plan's way, whoever applies it and whoever approves. */
export async function railRefusal(db: Queryable, account: Account, plan: Plan): Promise<RailRefusal | undefined> {
  const joined = await joinedAccountOf(db, plan)
  return (
    coded('read-only', readOnlyRefusal(account) ?? (joined && readOnlyRefusal(joined))) ??
    coded('account-changed', movedRefusal(account, plan)) ??
    coded('protected', await protectionRefusal(db, plan)) ??
    coded('in-use', plan.action === 'clean-up' ? await leftoverInUse(db, account.id, plan.nodeIds) : undefined) ??
    coded('ceiling', await ceilingRefusal(db, account, plan))
  )
}

const mayApply = (roles: Roles, plan: Plan): boolean => atLeast(roleOn(roles, plan.accountId), plan.role)

type Write = { plan: Plan; actorId: string }

/** The account, the person's roles and the approval. None for someone who is disabled, or has been removed. */
const standingFor = readTogether(async (writes: Write[]) => {
  const rows = await database()
    .select({ planId: plans.id, actorId: users.id, account: accounts, held: heldRoles, approval: approvals })
    .from(plans)
    .innerJoin(accounts, eq(accounts.id, plans.accountId))
    .innerJoin(
      users,
      and(
        isAmong(
          users.id,
          writes.map(({ actorId }) => actorId),
        ),
        isNull(users.disabledAt),
      ),
    )
    .leftJoin(approvals, eq(approvals.planId, plans.id))
    .where(
      isAmong(
        plans.id,
        writes.map(({ plan }) => plan.id),
      ),
    )
  return ({ plan, actorId }) => rows.find((row) => row.planId === plan.id && row.actorId === actorId)
})

/** Why this person may not write this plan now, if they may not. It is asked at apply, and again before each write. */
export async function writeRefusal(plan: Plan, actorId: string): Promise<RailRefusal | undefined> {
  const [db, found] = [database(), await standingFor({ plan, actorId })]
  if (!found || !mayApply(foldRoles(found.held), plan))
    return coded('role', `The person who applied this no longer holds the ${plan.role} role on the account.`)
  const joined = await joinedAccountOf(db, plan)
  return (
    coded('role', joined && joinRefusal(foldRoles(found.held), joined, plan.role)) ??
    (await railRefusal(db, found.account, plan)) ??
    approvalRefusal(db, found.account, plan, found.approval, actorId)
  )
}

async function protectionRefusal(db: Queryable, plan: Plan): Promise<string | undefined> {
  const { resourceId, action } = plan
  if (resourceId === null || !breaksProtection(plan)) return undefined
  // Leftovers stay under the protection of their resource, even when that has vanished from the cloud.
  const isCovered =
    action === 'clean-up'
      ? eq(resources.id, resourceId)
      : and(or(eq(resources.id, resourceId), eq(resources.clusterId, resourceId)), isNull(resources.goneAt))
  const [guarded] = await db
    .select({ name: resources.name })
    .from(resources)
    .where(and(isCovered, resources.protected))
    .limit(1)
  return (
    guarded &&
    `${guarded.name} is protected against deletion, and against losing its disks, its parts or all its nodes. An admin can lift that on its page.`
  )
}
