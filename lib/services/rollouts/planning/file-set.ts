import { and, eq, isNotNull, isNull, not } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import { database } from '@/db/client'
import { type Rollout, resources } from '@/db/schema'
import type { ItemDraft } from './items'

/** Files without a name are known by the resources that were last applied together with theirs. */
async function inheritedName(resourceIds: string[]): Promise<string> {
  const [known] = await database()
    .select({ fileSet: resources.fileSet })
    .from(resources)
    .where(and(isAmong(resources.id, resourceIds), isNotNull(resources.fileSet)))
    .limit(1)
  return known?.fileSet ?? crypto.randomUUID()
}

/** Only the accounts that the files go to count, as the same files may serve several environments. */
export async function fileSetOf(
  items: ItemDraft[],
  { fileSet: given, partial }: { fileSet?: string; partial?: boolean },
): Promise<Pick<Rollout, 'fileSet' | 'droppedIds'>> {
  const held = items.flatMap(({ resourceId }) => resourceId ?? [])
  const fileSet = given ?? (await inheritedName(held))
  if (partial) return { fileSet, droppedIds: [] }
  const { id, accountId, applied, goneAt } = resources
  const inAccounts = isAmong(accountId, [...new Set(items.map(({ account }) => account.id))])
  const dropped = await database()
    .select({ id })
    .from(resources)
    .where(and(inAccounts, eq(resources.fileSet, fileSet), not(isAmong(id, held)), isNotNull(applied), isNull(goneAt)))
  return { fileSet, droppedIds: dropped.map((row) => row.id) }
}
