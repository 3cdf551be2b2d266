import type { SQLWrapper } from 'drizzle-orm'
import type { Queryable } from '@/db/client'
import { audit } from '@/db/schema'
import type { Json, JsonObject } from '@/lib/core/json'

export interface Actor {
  id: string | null
  email: string
  via?: { type: 'session' } | { type: 'token'; name: string }
}

/** For what the server does by itself, or is told to on its command line. */
export const SERVER: Actor = { id: null, email: 'server' }

export interface AuditEntry {
  /** Noun dot verb. */
  action: string
  outcome?: 'done' | 'refused' | 'failed'
  account?: { id: string; name: string }
  target?: { id: string; name: string }
  /** With secrets masked, as is `after`. */
  before?: Json
  after?: Json
  detail?: JsonObject
}

/** Call it in the transaction of the change, so that both commit or neither does. */
export async function writeAudit(db: Queryable, actor: Actor, entry: AuditEntry): Promise<void> {
  await db.execute(auditInsert(db, [{ ...entry, actor }]))
}

/** The same for several entries, and for `writeTogether`. */
export function auditInsert(db: Queryable, entries: (AuditEntry & { actor: Actor })[]): SQLWrapper {
  return db.insert(audit).values(
    entries.map(({ actor, account, target, outcome = 'done', detail, ...rest }) => ({
      ...rest,
      outcome,
      detail: actor.via?.type === 'token' ? { ...detail, token: actor.via.name } : detail,
      actorId: actor.id,
      actor: actor.email,
      accountId: account?.id,
      accountName: account?.name,
      targetId: target?.id,
      targetName: target?.name,
    })),
  )
}
