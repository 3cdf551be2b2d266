import { asc, desc, eq } from 'drizzle-orm'
import { database } from '@/db/client'
import { accounts, deliveries, webhooks } from '@/db/schema'
import { type Caller, requireAdmin } from '../caller'
import { type Page, wholePage } from '../view-parts'
import type { WebhookView } from './views'

export async function listWebhooks(caller: Caller): Promise<Page<WebhookView>> {
  requireAdmin(caller)
  const { id, name, format, host, events, unhealthyMinutes } = webhooks
  const [rows, newest] = await Promise.all([
    database()
      .select({ id, name, format, host, events, unhealthyMinutes, account: accounts.name })
      .from(webhooks)
      .leftJoin(accounts, eq(accounts.id, webhooks.accountId))
      .orderBy(asc(name)),
    database()
      .selectDistinctOn([deliveries.webhookId])
      .from(deliveries)
      .orderBy(deliveries.webhookId, desc(deliveries.createdAt)),
  ])
  return wholePage(
    rows.map((row) => {
      const last = newest.find(({ webhookId }) => webhookId === row.id)
      const latest = last && {
        title: last.alert.title,
        at: last.createdAt.toISOString(),
        delivered: last.deliveredAt !== null,
        failure: last.failure,
      }
      return { ...row, latest: latest ?? null }
    }),
  )
}
