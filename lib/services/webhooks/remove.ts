import { eq } from 'drizzle-orm'
import { webhooks } from '@/db/schema'
import { writeAudit } from '@/lib/store/audit'
import { changeTeam } from '@/lib/store/changes'
import { deleteSecrets } from '@/lib/store/secrets'
import { type Caller, requireAdmin } from '../caller'
import { notFound } from '../errors'
import { parseId } from '../input'

export async function removeWebhook(caller: Caller, id: string): Promise<void> {
  requireAdmin(caller)
  await changeTeam(async (tx) => {
    const [webhook] = await tx
      .delete(webhooks)
      .where(eq(webhooks.id, parseId(id, 'webhook')))
      .returning()
    if (!webhook) throw notFound('webhook')
    await deleteSecrets(tx, [webhook.url, webhook.signingSecret])
    await writeAudit(tx, caller, { action: 'webhook.remove', target: webhook, before: { host: webhook.host } })
  })
}
