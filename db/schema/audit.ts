import { sql } from 'drizzle-orm'
import { bigint, index, jsonb, pgTable, text, uuid } from 'drizzle-orm/pg-core'
import type { Json, JsonObject } from '@/lib/core/json'
import { createdAt } from './columns'

/** Names are copied in, and nothing is a foreign key, so that an entry outlives what it speaks of. */
export const audit = pgTable(
  'audit',
  {
    id: bigint({ mode: 'number' }).primaryKey().generatedByDefaultAsIdentity(),
    at: createdAt(),
    actorId: uuid(),
    actor: text().notNull(),
    /** Noun dot verb, such as `plan.apply`. */
    action: text().notNull(),
    outcome: text().$type<'done' | 'refused' | 'failed'>().notNull(),
    accountId: uuid(),
    accountName: text(),
    targetId: text(),
    targetName: text(),
    before: jsonb().$type<Json>(),
    after: jsonb().$type<Json>(),
    detail: jsonb().$type<JsonObject>(),
  },
  (table) => [
    index().on(table.accountId, table.id),
    index().on(table.targetId, table.id),
    index().on(table.at),
    index().on(table.outcome, table.id).where(sql`outcome <> 'done'`),
  ],
)
