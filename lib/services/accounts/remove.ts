import { and, eq, isNull } from 'drizzle-orm'
import { accounts, operations } from '@/db/schema'
import { secretsIn } from '@/lib/core/secrets'
import { shapeOf } from '@/lib/core/shape'
import { count } from '@/lib/core/words'
import { closeConnections } from '@/lib/engine/connections'
import { providerOf } from '@/lib/providers/specs'
import { writeAudit } from '@/lib/store/audit'
import { announceChange, changeAccount, EVERYTHING } from '@/lib/store/changes'
import { enqueue } from '@/lib/store/jobs'
import { deleteSecrets } from '@/lib/store/secrets'
import { resourceSecretsOf } from '@/lib/store/unused-secrets'
import type { Caller } from '../caller'
import { ServiceError } from '../errors'
import { accountFor } from './internal'
import { maskedSettings } from './view'

/** Forgets the account, its credentials and its inventory. Nothing in the cloud is touched. */
export async function removeAccount(caller: Caller, id: string): Promise<void> {
  const account = await accountFor(caller, id, 'admin')
  await changeAccount(account.id, async (tx) => {
    const unfinished = await tx.$count(
      operations,
      and(eq(operations.accountId, account.id), isNull(operations.finishedAt)),
    )
    if (unfinished > 0) {
      throw new ServiceError(
        'conflict',
        `${account.name} has ${count(unfinished, 'unfinished operation')}. Wait, or cancel first.`,
      )
    }
    await deleteSecrets(tx, await resourceSecretsOf(tx, account.id))
    await tx.delete(accounts).where(eq(accounts.id, account.id))
    await deleteSecrets(tx, secretsIn(shapeOf(providerOf(account.provider).account), account.settings))
    await writeAudit(tx, caller, {
      action: 'account.remove',
      account,
      target: account,
      before: maskedSettings(account),
    })
    // The worker finds the account gone, and closes its own connection.
    await enqueue(tx, 'sync', account.id)
    await announceChange(tx, EVERYTHING)
  })
  await closeConnections(account.id)
}
