import { database, type Queryable } from '@/db/client'
import { users } from '@/db/schema'

export async function needsSetup(db: Queryable = database()): Promise<boolean> {
  return (await db.select({ id: users.id }).from(users).limit(1)).length === 0
}
