import { database } from '@/db/client'
import { users } from '@/db/schema'
import { type Caller, requireAdmin } from '../caller'
import { parseInput } from '../input'
import { paging } from '../paging'
import type { Page } from '../view-parts'
import { personColumns, viewPerson } from './internal'
import { type PersonQuery, type PersonView, personQuery } from './views'

export async function listPeople(caller: Caller, input: PersonQuery = {}): Promise<Page<PersonView>> {
  requireAdmin(caller)
  const { sortKey, after, orderBy, limit, page } = paging([[users.email, 'text']], parseInput(personQuery, input))
  const rows = await database()
    .select({ ...personColumns, sortKey })
    .from(users)
    .where(after)
    .orderBy(...orderBy)
    .limit(limit)
  return page(rows, await database().$count(users), viewPerson)
}
