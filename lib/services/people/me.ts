import { database } from '@/db/client'
import type { Caller } from '../caller'
import { findPerson } from './internal'
import type { MeView } from './views'

/** The caller, with the roles that this session or token has. */
export async function getMe({ id, email, isAdmin, grants }: Caller): Promise<MeView> {
  return { id, email, isAdmin, grants, hasPassword: (await findPerson(database(), id)).passwordHash !== null }
}
