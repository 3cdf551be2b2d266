import { database } from '@/db/client'
import type { Account } from '@/db/schema'
import type { Connection } from '@/lib/core/driver'
import type { ImageRef } from '@/lib/core/images'
import type { JsonObject } from '@/lib/core/json'
import { connectionFor } from '@/lib/engine/connections'
import { withWritePermit } from '@/lib/engine/write-permit'
import { writeAudit } from '@/lib/store/audit'
import { announceChange } from '@/lib/store/changes'
import { readOnlyRefusal } from '@/lib/store/guard-rails'
import type { Caller } from '../caller'
import { Denial, ServiceError } from '../errors'

type ImageKeeper = Required<Pick<Connection, 'listImages' | 'uploadImage' | 'deleteImage'>>

export async function imageKeeperOf(account: Account): Promise<ImageKeeper> {
  const { listImages, uploadImage, deleteImage } = await connectionFor(account)
  if (!listImages || !uploadImage || !deleteImage) {
    throw new ServiceError('not-found', `${account.name} is not an account that keeps base images.`)
  }
  return { listImages, uploadImage, deleteImage }
}

function refusalFor(caller: Caller, account: Account): string | undefined {
  const needsAdmin = account.requiresApproval && !caller.isAdmin
  return (
    readOnlyRefusal(account) ??
    (needsAdmin ? `Changes to ${account.name} need approval, so only an admin can change its images.` : undefined)
  )
}

/** An image is a file and no resource, so it has no plan. The account's guard rails still hold, and each write is audited. */
export async function writeImage(
  caller: Caller,
  account: Account,
  entry: { action: string; image: ImageRef; detail?: JsonObject },
  write: (keeper: ImageKeeper) => Promise<void>,
): Promise<void> {
  const refusal = refusalFor(caller, account)
  if (refusal) throw new Denial('forbidden', refusal, account.id)
  const keeper = await imageKeeperOf(account)

  const { action, image, detail } = entry
  const audit = (outcome: 'done' | 'failed', more: JsonObject = {}) =>
    writeAudit(database(), caller, {
      action,
      outcome,
      account,
      target: account,
      detail: { ...image, ...detail, ...more },
    })
  try {
    // Asked once only, so that an upload which has begun can always finish, or clear up after itself.
    await withWritePermit(
      async () => {},
      () => write(keeper),
    )
  } catch (error) {
    await audit('failed', { reason: error instanceof Error ? error.message : null })
    throw error
  }
  await audit('done')
  await announceChange(database(), account.id)
}
