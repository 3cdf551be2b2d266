import { boolean, index, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core'
import type { GrantedRole } from '@/lib/core/roles'
import { accounts } from './accounts'
import { createdAt, id, moment } from './columns'

export const users = pgTable('users', {
  id: id(),
  /** In lower case. */
  email: text().notNull().unique(),
  passwordHash: text(),
  isAdmin: boolean().notNull().default(false),
  disabledAt: moment(),
  createdAt: createdAt(),
})

const userId = () =>
  uuid()
    .notNull()
    .references(() => users.id, { onDelete: 'cascade' })

export const grants = pgTable(
  'grants',
  {
    userId: userId(),
    accountId: uuid()
      .notNull()
      .references(() => accounts.id, { onDelete: 'cascade' }),
    role: text().$type<GrantedRole>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.userId, table.accountId] })],
)

export const sessions = pgTable(
  'sessions',
  { id: id(), userId: userId(), createdAt: createdAt(), expiresAt: moment().notNull() },
  (table) => [index().on(table.userId)],
)

export const tokens = pgTable('tokens', {
  id: id(),
  userId: userId(),
  name: text().notNull(),
  hash: text().notNull().unique(),
  createdAt: createdAt(),
  expiresAt: moment(),
})

/** Links that work once. Only the hash of each is kept. */
export const links = pgTable('links', {
  hash: text().primaryKey(),
  purpose: text().$type<'setup'>().notNull(),
  createdAt: createdAt(),
  expiresAt: moment().notNull(),
})

export type User = typeof users.$inferSelect
