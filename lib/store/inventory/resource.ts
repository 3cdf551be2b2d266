import { and, eq, inArray, isNull } from 'drizzle-orm'
import { isAmong } from '@/db/among'
import type { Queryable } from '@/db/client'
import { type Resource, resources } from '@/db/schema'
import type { ObservedResource, ResourceRef } from '@/lib/core/observation'

export function refOf({ kind, scope, cloudName, cloudId }: ResourceRef): ResourceRef {
  return { kind, scope, cloudName, cloudId }
}

export async function findResource(db: Queryable, id: string): Promise<Resource | undefined> {
  const [row] = await db.select().from(resources).where(eq(resources.id, id))
  return row
}

export async function findResources(db: Queryable, ids: string[]): Promise<Map<string, Resource>> {
  const rows = ids.length > 0 ? await db.select().from(resources).where(isAmong(resources.id, ids)) : []
  return new Map(rows.map((row) => [row.id, row]))
}

/** The ids of the rows that these resources have now, by `cloudId`. */
export async function idsByCloudId(
  db: Queryable,
  accountId: string,
  cloudIds: string[],
): Promise<Map<string | null, string>> {
  if (cloudIds.length === 0) return new Map()
  const { id, cloudId, goneAt } = resources
  const isMeant = and(eq(resources.accountId, accountId), inArray(cloudId, [...new Set(cloudIds)]), isNull(goneAt))
  const rows = await db.select({ id, cloudId }).from(resources).where(isMeant)
  return new Map(rows.map((row) => [row.cloudId, row.id]))
}

export async function findByCloudId(db: Queryable, accountId: string, cloudId: string): Promise<Resource | undefined> {
  const [row] = await db
    .select()
    .from(resources)
    .where(and(eq(resources.accountId, accountId), eq(resources.cloudId, cloudId), isNull(resources.goneAt)))
  return row
}

export function isRecreated(known: { incarnation: string | null }, observed: ObservedResource): boolean {
  if (known.incarnation === null || observed.incarnation === undefined) return false
  const marks = known.incarnation.split(' ')
  return !observed.incarnation.split(' ').some((mark) => marks.includes(mark))
}
