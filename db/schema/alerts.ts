import { index, integer, jsonb, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core'
import type { Alert, AlertEvent } from '@/lib/core/alert'
import { accounts } from './accounts'
import { createdAt, id, moment } from './columns'

export const webhooks = pgTable('webhooks', {
  id: id(),
  name: text().notNull(),
  format: text().$type<'generic' | 'slack'>().notNull(),
  /** All that is shown of the address, whose path is often the secret. */
  host: text().notNull(),
  /** A reference to a sealed row, as is `signingSecret`. */
  url: text().notNull(),
  signingSecret: text().notNull(),
  events: jsonb().$type<AlertEvent[]>().notNull(),
  /** Null for every account. */
  accountId: uuid().references(() => accounts.id, { onDelete: 'cascade' }),
  unhealthyMinutes: integer().notNull(),
  createdAt: createdAt(),
})

const webhookId = () =>
  uuid()
    .notNull()
    .references(() => webhooks.id, { onDelete: 'cascade' })

/** The conditions that a webhook has been told of, for as long as each lasts. */
export const alerted = pgTable('alerted', { webhookId: webhookId(), key: text().notNull() }, (table) => [
  primaryKey({ columns: [table.webhookId, table.key] }),
])

export const deliveries = pgTable(
  'deliveries',
  {
    id: id(),
    webhookId: webhookId(),
    alert: jsonb().$type<Alert>().notNull(),
    attempts: integer().notNull().default(0),
    failure: text(),
    deliveredAt: moment(),
    createdAt: createdAt(),
  },
  (table) => [index().on(table.webhookId, table.createdAt)],
)

export type Webhook = typeof webhooks.$inferSelect
