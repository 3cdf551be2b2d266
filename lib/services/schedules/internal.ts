import { and, asc, eq, getTableColumns, type SQL, sql } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database, type Queryable, type Transaction } from '@/db/client'
import {
  type Account,
  accounts,
  type Resource,
  resources,
  type Schedule,
  type SchedulePool,
  schedulePools,
  schedules,
} from '@/db/schema'
import { atLeast } from '@/lib/core/roles'
import { type Actor, type AuditEntry, writeAudit } from '@/lib/store/audit'
import { changeTeam } from '@/lib/store/changes'
import { type Caller, roleOn } from '../caller'
import { Denial, notFound } from '../errors'
import { parseId } from '../input'
import { callerLeftBy, tokenOf } from '../sessions/caller'

/** A schedule's pool, with what its runs need to know of the pool and its account. */
export interface Member extends SchedulePool {
  account: Account
  pool: Pick<Resource, 'name' | 'sleep' | 'wantedNodes' | 'zones' | 'goneAt'> & { isBusy: boolean }
}

export type LoadedSchedule = { schedule: Schedule; members: Member[] }

export function findMembers(db: Queryable, where?: SQL): Promise<Member[]> {
  const { name, sleep, wantedNodes, zones, goneAt } = resources
  const isBusy = sql<boolean>`exists (select from operations o where o.resource_id = ${resources.id} and o.finished_at is null)`
  return db
    .select({
      ...getTableColumns(schedulePools),
      account: accounts,
      pool: { name, sleep, wantedNodes, zones, goneAt, isBusy },
    })
    .from(schedulePools)
    .innerJoin(resources, eq(resources.id, schedulePools.resourceId))
    .innerJoin(accounts, eq(accounts.id, schedulePools.accountId))
    .where(where)
    .orderBy(asc(name), asc(resources.id))
}

export async function loadSchedule(db: Queryable, id: string): Promise<LoadedSchedule | undefined> {
  const [schedule] = await db.select().from(schedules).where(eq(schedules.id, id))
  return schedule && { schedule, members: await findMembers(db, eq(schedulePools.scheduleId, id)) }
}

export const mayOperate = (caller: Caller, { accountId }: { accountId: string }): boolean =>
  atLeast(roleOn(caller, accountId), 'operator')

/** Those that it may write to: it includes them, or has yet to wake them. */
export const atStake = (members: Member[]): Member[] =>
  members.filter(({ state, isSleeping }) => state === 'included' || isSleeping)

export const canSee = (caller: Caller, { schedule, members }: LoadedSchedule): boolean =>
  caller.isAdmin || schedule.authorId === caller.id || members.some(({ accountId }) => roleOn(caller, accountId))

/** A schedule that includes nothing yet is its author's. */
export function canSteer(caller: Caller, { schedule, members }: LoadedSchedule): boolean {
  const own = atStake(members)
  if (own.length > 0) return own.every((member) => mayOperate(caller, member))
  const isOperator = Object.values(caller.grants).some((role) => atLeast(role, 'operator'))
  return caller.isAdmin || (schedule.authorId === caller.id && isOperator)
}

export async function scheduleFor(caller: Caller, id: string): Promise<LoadedSchedule> {
  const loaded = await loadSchedule(database(), parseId(id, 'schedule'))
  if (!loaded) throw notFound('schedule')
  if (!canSee(caller, loaded)) throw new Denial('not-found', 'There is no such schedule.', loaded.members[0]?.accountId)
  return loaded
}

function refuseNonOperator(caller: Caller, members: Member[]): Denial {
  const seen = members.find(({ accountId }) => roleOn(caller, accountId))
  return new Denial(
    'forbidden',
    'This needs the operator role on the account of every pool that it concerns.',
    seen?.accountId,
  )
}

export async function scheduleToSteer(caller: Caller, id: string): Promise<LoadedSchedule> {
  const loaded = await scheduleFor(caller, id)
  if (!canSteer(caller, loaded)) throw refuseNonOperator(caller, loaded.members)
  return loaded
}

/** The pools with these ids, each of which the caller must be able to operate. Without ids, all such that `isMeant` keeps. */
export function chosenMembers(
  caller: Caller,
  members: Member[],
  ids: string[] | undefined,
  isMeant: (member: Member) => boolean,
): Member[] {
  const seen = members.filter(({ accountId }) => roleOn(caller, accountId))
  if (ids?.some((id) => !seen.some(({ resourceId }) => resourceId === id.toLowerCase())))
    throw notFound('pool in this schedule')
  const named = ids ? seen.filter(({ resourceId }) => ids.some((id) => id.toLowerCase() === resourceId)) : seen
  const operated = named.filter((member) => mayOperate(caller, member))
  if (operated.length < (ids ? named.length : Math.min(1, named.length))) throw refuseNonOperator(caller, named)
  return operated.filter(isMeant)
}

/** Schedules span accounts and change rarely, so their writes all take turns. It wakes every open page. */
export function changeSchedule<Result>(
  id: string,
  work: (tx: Transaction, loaded: LoadedSchedule) => Promise<Result>,
): Promise<Result> {
  return changeTeam(async (tx) => {
    const loaded = await loadSchedule(tx, id)
    if (!loaded) throw notFound('schedule')
    return work(tx, loaded)
  })
}

export const theseMembers = (scheduleId: string, members: { resourceId: string }[]): SQL | undefined =>
  and(
    eq(schedulePools.scheduleId, scheduleId),
    isAmong(
      schedulePools.resourceId,
      members.map(({ resourceId }) => resourceId),
    ),
  )

export async function updateMembers(
  db: Queryable,
  members: SchedulePool[],
  change: Partial<SchedulePool>,
): Promise<void> {
  const [first] = members
  if (first) await db.update(schedulePools).set(change).where(theseMembers(first.scheduleId, members))
}

export async function updateSchedule(tx: Transaction, id: string, change: Partial<Schedule>): Promise<void> {
  await tx.update(schedules).set(change).where(eq(schedules.id, id))
}

export const authorColumns = (caller: Caller): Pick<Schedule, 'authorId' | 'authorEmail' | 'authorToken'> => ({
  authorId: caller.id,
  authorEmail: caller.email,
  authorToken: tokenOf(caller),
})

export const authorOf = ({ authorId: id, authorEmail: email, authorToken: token }: Schedule): Promise<Caller> =>
  callerLeftBy({ id, email, token })

/** One entry for each account of these pools, which names only that account's share. */
export async function auditSchedule(
  tx: Queryable,
  actor: Actor,
  { schedule, members }: LoadedSchedule,
  entry: Pick<AuditEntry, 'action' | 'outcome' | 'detail' | 'after'>,
): Promise<void> {
  const owners = [...new Map(members.map(({ account }) => [account.id, account])).values()]
  for (const account of owners.length > 0 ? owners : [undefined]) {
    const pools = members.flatMap(({ accountId, pool }) => (accountId === account?.id ? pool.name : []))
    await writeAudit(tx, actor, { ...entry, account, target: schedule, detail: { pools, ...entry.detail } })
  }
}
