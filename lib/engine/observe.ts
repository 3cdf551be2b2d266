import { and, eq, isNull } from 'drizzle-orm'
import { database } from '@/db/client'
import { type Account, resources } from '@/db/schema'
import { driverOf } from '@/lib/core/kind-driver'
import type { ObservedResource, ResourceRef } from '@/lib/core/observation'
import { kindOf } from '@/lib/providers/specs'
import { changeAccount } from '@/lib/store/changes'
import { digestOf } from '@/lib/store/inventory/digest'
import { markGoneUnlessBusy } from '@/lib/store/inventory/gone'
import { writeObservations } from '@/lib/store/inventory/observations'
import { nextObservationOrder } from '@/lib/store/inventory/order'
import { findByCloudId } from '@/lib/store/inventory/resource'
import { leftoverInUse } from '@/lib/store/leftover-use'
import { connectionFor } from './connections'
import { askOnce, type NumberedRead, sharedRead } from './shared-reads'

export async function readResource(account: Account, ref: ResourceRef): Promise<NumberedRead> {
  const listed = await sharedRead(account, ref)
  if (listed) return listed
  const [connection, order] = await Promise.all([connectionFor(account), nextObservationOrder()])
  return { observed: await driverOf(connection, ref.kind).read(ref), order }
}

function storedDigests({ id }: Account): Promise<Set<string | null>> {
  return askOnce(`digests ${id}`, async () => {
    const isPresent = and(eq(resources.accountId, id), isNull(resources.goneAt))
    const rows = await database().select({ digest: resources.digest }).from(resources).where(isPresent)
    return new Set(rows.map(({ digest }) => digest))
  })
}

/** Reads one resource now, and brings the inventory up to date with it. */
export async function observeResource(account: Account, ref: ResourceRef): Promise<ObservedResource | null> {
  const listed = (await sharedRead(account, ref))?.observed
  if (listed && (await storedDigests(account)).has(digestOf(listed))) return listed
  const { observed, order } = await readResource(account, ref)
  const cloudId = observed?.cloudId ?? ref.cloudId
  const row = cloudId === null ? undefined : await findByCloudId(database(), account.id, cloudId)
  if (observed && row?.digest !== digestOf(observed)) {
    await changeAccount(account.id, (tx) =>
      writeObservations(tx, account.id, [{ kind: kindOf(observed.kind), observed, order }]),
    )
  } else if (!observed && row) {
    await changeAccount(account.id, (tx) => markGoneUnlessBusy(tx, [row.id], order))
  }
  return observed
}

/** Why these leftovers may not be removed now. Their owner is read first, as it may only have seemed to be gone. */
export async function cleanUpRefusal(
  account: Account,
  owner: ResourceRef,
  cloudIds: string[],
): Promise<string | undefined> {
  if (owner.cloudId !== null) await observeResource(account, owner)
  return leftoverInUse(database(), account.id, cloudIds)
}
