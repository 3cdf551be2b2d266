import { bigint, index, pgTable, text } from 'drizzle-orm/pg-core'
import type { LinkState } from '@/lib/core/kubernetes'
import { createdAt } from './columns'
import { accountId, resourceId } from './inventory'

/** How a cluster's Kubernetes API last answered. The row is written only when that changes. */
export const kubernetesLinks = pgTable(
  'kubernetes_links',
  {
    clusterId: resourceId().primaryKey(),
    accountId: accountId(),
    /** A reference to what was taken from a pasted kubeconfig. It goes before the provider's credentials. */
    pasted: text(),
    state: text().$type<LinkState>().notNull(),
    reason: text(),
    since: createdAt(),
    observedOrder: bigint({ mode: 'number' }).notNull().default(0),
  },
  (table) => [index().on(table.accountId)],
)

export type KubernetesLink = typeof kubernetesLinks.$inferSelect
