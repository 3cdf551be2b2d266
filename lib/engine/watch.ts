import { database } from '@/db/client'
import type { Account } from '@/db/schema'
import type { Connection } from '@/lib/core/driver'
import { findAccount } from '@/lib/store/accounts'
import { enqueue } from '@/lib/store/jobs'
import { log } from '@/lib/store/log'
import { connectionFor } from './connections'
import { syncAccount } from './sync'

const watched = new WeakSet<Connection>()

/** Where the provider sends events, each cues a listing. Those that arrive during one share the next. */
export async function watchAccount(account: Account): Promise<void> {
  const connection = await connectionFor(account).catch(() => undefined)
  if (!connection?.watch || watched.has(connection)) return
  watched.add(connection)
  let isCued = false
  let listings = Promise.resolve()

  connection.watch(() => {
    if (isCued) return
    isCued = true
    listings = listings
      .then(async () => {
        isCued = false
        const latest = await findAccount(database(), account.id)
        if (latest) await enqueue(database(), 'sync', latest.id, await syncAccount(latest))
      })
      .catch((error: unknown) => log.warn({ accountId: account.id, err: error }, 'a cued listing failed'))
  })
}
