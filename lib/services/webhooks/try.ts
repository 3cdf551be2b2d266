import { eq } from 'drizzle-orm'
import { database } from '@/db/client'
import { webhooks } from '@/db/schema'
import type { Alert } from '@/lib/core/alert'
import { postAlert } from '@/lib/engine/alerts/post'
import { type Caller, requireAdmin } from '../caller'
import { notFound, ServiceError } from '../errors'
import { parseId } from '../input'

/** Sends one alert now, and throws why it did not arrive. */
export async function testWebhook(caller: Caller, id: string): Promise<void> {
  requireAdmin(caller)
  const [webhook] = await database()
    .select()
    .from(webhooks)
    .where(eq(webhooks.id, parseId(id, 'webhook')))
  if (!webhook) throw notFound('webhook')
  const alert: Alert = {
    type: 'test',
    title: 'A test from Nodeyard',
    detail: `${caller.email} sent this to try the webhook ${webhook.name}.`,
    account: null,
    url: `${process.env.NODEYARD_URL ?? ''}/alerts`,
    timestamp: new Date().toISOString(),
  }
  const failure = await postAlert(webhook, crypto.randomUUID(), alert)
  if (failure) throw new ServiceError('cloud', failure)
}
