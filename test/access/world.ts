import { database } from '@/db/client'
import { parts, sessions } from '@/db/schema'
import { createAccount } from '@/lib/services/accounts/create'
import type { Caller } from '@/lib/services/caller'
import { cancelOperation } from '@/lib/services/operations/cancel'
import { listOperations } from '@/lib/services/operations/list'
import { invitePerson } from '@/lib/services/people/invite'
import { resetPasswordOf } from '@/lib/services/people/reset-by-server'
import { planScale } from '@/lib/services/plans/scale'
import { createToken } from '@/lib/services/tokens/create'
import { CREATE_POOL, openPools, poolOf } from '../pools'
import { startReceiver } from '../receiver'

export const WHO = ['nobody', 'outsider', 'viewer', 'operator', 'editor', 'admin'] as const
export type Who = (typeof WHO)[number]

export interface Person extends Caller {
  token: string
  session: string
}

/** An account with a little of everything, a person in each role, and an editor of another account. No worker runs. */
export async function openWorld() {
  const b = await openPools()
  await resetPasswordOf(b.admin.email)
  const pool = await b.create('hidden-pool', poolOf(2))
  await b.world.calls.fail({ action: CREATE_POOL, fault: 'denied', times: 5 })
  // One for each caller who may retry, by route and by action, and one that stays.
  const failed = []
  for (const letter of 'abcde') failed.push(await b.run(await b.plan(`hidden-${letter}`, poolOf(1))))
  await b.stopWorker()
  await database().insert(parts).values({
    accountId: b.account.id,
    resourceId: pool,
    type: 'disk',
    cloudId: 'hidden-disk',
    label: 'hidden-disk',
    leftAt: new Date(),
  })

  let made = 0
  const unique = (prefix: string) => `${prefix}${++made}`
  const { provider, settings } = b.world.account
  const newAccount = () => createAccount(b.admin, { name: unique('other'), provider, settings: settings as never })
  async function newSession(userId: string) {
    const id = crypto.randomUUID()
    await database()
      .insert(sessions)
      .values({ id, userId, expiresAt: new Date(Date.now() + 3_600_000) })
    return id
  }
  async function person(who: Who, roles): Promise<Person> {
    const caller = await b.addPerson(`the-${who}@example.com`, roles)
    return { ...caller, token: (await createToken(caller, { name: who })).token, session: await newSession(caller.id) }
  }
  const people: Partial<Record<Who, Person>> = {
    outsider: await person('outsider', { [(await newAccount()).id]: 'editor' }),
    viewer: await person('viewer', { [b.account.id]: 'viewer' }),
    operator: await person('operator', { [b.account.id]: 'operator' }),
    editor: await person('editor', { [b.account.id]: 'editor' }),
    admin: await person('admin', 'admin'),
  }

  return {
    b,
    people,
    receiver: await startReceiver(),
    account: b.account,
    pool,
    node: (await b.nodes(pool))[0],
    failed,
    unique,
    newAccount,
    newSession,
    /** Text that nothing answered to the outsider may hold. */
    hidden: ['hidden-', b.account.id, b.account.name, pool],
    newPerson: async () => (await invitePerson(b.admin, { email: `${unique('person')}@example.com` })).person.id,
    /** A plan that needs an operator. */
    newPlan: () => planScale(b.admin, pool, { size: 3 }),
    async cancelAll() {
      for (const { id } of (await listOperations(b.admin, { state: 'unfinished' })).items)
        await cancelOperation(b.admin, id)
    },
  }
}

export type World = Awaited<ReturnType<typeof openWorld>>
