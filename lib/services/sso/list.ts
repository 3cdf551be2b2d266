import { asc, eq, type SQL } from 'drizzle-orm'
import { database, type Queryable } from '@/db/client'
import { accounts, groupRoles } from '@/db/schema'
import { type Caller, requireAdmin } from '../caller'
import { type Page, wholePage } from '../view-parts'
import type { GroupRoleView } from './views'

export function findGroupRoles(db: Queryable, where?: SQL): Promise<GroupRoleView[]> {
  const { id, groupName: group, role, accountId } = groupRoles
  return db
    .select({ id, group, role, accountId, account: accounts.name })
    .from(groupRoles)
    .leftJoin(accounts, eq(accounts.id, accountId))
    .where(where)
    .orderBy(asc(group), asc(accounts.name))
}

export async function listGroupRoles(caller: Caller): Promise<Page<GroupRoleView>> {
  requireAdmin(caller)
  return wholePage(await findGroupRoles(database()))
}
