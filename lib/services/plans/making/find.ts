import { and, desc, eq, inArray, isNotNull, isNull, type SQL } from 'drizzle-orm'
import { database } from '@/db/client'
import { readTogether } from '@/db/read-together'
import { type Account, type Resource, resources } from '@/db/schema'
import { valueAt, withValueAt } from '@/lib/core/json'
import type { Kind } from '@/lib/core/kind'
import { driverOf, type LocateRequest } from '@/lib/core/kind-driver'
import type { Patch } from '@/lib/core/normalise'
import { errorAt, NAME_PATH } from '@/lib/core/problem'
import { listWords } from '@/lib/core/words'
import { connectionFor } from '@/lib/engine/connections'
import { observeResource } from '@/lib/engine/observe'
import { askOnce } from '@/lib/engine/shared-reads'
import { syncAccount } from '@/lib/engine/sync'
import { invalid } from '@/lib/services/errors'
import { storedSpec } from '@/lib/services/resources/internal'
import { findByCloudId } from '@/lib/store/inventory/resource'
import type { Subject } from './subject'

const namesakesOf = readTogether(async (asked: Pick<Resource, 'accountId' | 'kind' | 'name'>[]) => {
  const among = (key: keyof (typeof asked)[number]): SQL =>
    inArray(resources[key], [...new Set(asked.map((each) => each[key]))])
  const rows = await database()
    .select()
    .from(resources)
    .where(and(among('accountId'), among('kind'), among('name')))
    .orderBy(desc(resources.createdAt))
  return ({ accountId, kind, name }) =>
    rows.filter((row) => row.name === name && row.kind === kind && row.accountId === accountId)
})

/** Every row that has had this name, newest first. */
export const findNamesakes = (account: Account, kind: Kind, name: string): Promise<Resource[]> =>
  namesakesOf({ accountId: account.id, kind: kind.id, name })

export async function knownClusters(account: Account): Promise<(LocateRequest['clusters'][number] & { id: string })[]> {
  const { id, cloudId, cloudName, scope, observed } = resources
  const isKnownCluster = and(eq(resources.category, 'cluster'), isNull(resources.goneAt), isNotNull(cloudId))
  const rows = await askOnce(`clusters ${account.id}`, () =>
    database()
      .select({ id, cloudId, cloudName, scope, spec: observed })
      .from(resources)
      .where(and(eq(resources.accountId, account.id), isKnownCluster))
      .execute(),
  )
  return rows.map((row) => ({ ...row, cloudId: row.cloudId ?? '' }))
}

/** The patch, with the resource's own place wherever it names none. */
export function placedLike(kind: Kind, patch: Patch, row: Resource): Patch {
  if (kind.scopePaths.some((path) => valueAt(patch, path) != null)) return patch
  const spec = storedSpec(row)
  return kind.scopePaths.reduce((placed, path) => withValueAt(placed, path, valueAt(spec, path)), patch)
}

export interface FoundSubject {
  subject: Subject
  patch: Patch
  /** The row of that identity: the present one, or else the last that has gone. */
  row: Resource | undefined
}

/** Finds what a kind, a name and a patch speak of, in the inventory or else in the cloud. */
export async function findSubject(
  account: Account,
  kind: Kind,
  name: string,
  given: Patch,
  namesakes: Resource[],
): Promise<FoundSubject> {
  const [connection, clusters] = await Promise.all([connectionFor(account), knownClusters(account)])
  const present = namesakes.filter((row) => !row.goneAt)
  const patch = present[0] && present.length === 1 ? placedLike(kind, given, present[0]) : given
  const location = await driverOf(connection, kind.id).locate({ name, patch, clusters })
  if ('problems' in location) throw invalid(location.problems)

  let cluster: { id: string } | undefined = clusters.find(({ cloudId }) => cloudId === location.clusterId)
  if (location.clusterId !== null && !cluster) {
    await syncAccount(account)
    cluster = await findByCloudId(database(), account.id, location.clusterId)
  }
  const ref = { kind: kind.id, scope: location.scope, cloudName: location.cloudName ?? name, cloudId: null }
  const subject = { account, connection, kind, name, ref, clusterId: cluster?.id ?? null }
  const row =
    onlyOne(
      name,
      present.filter(({ scope }) => scope === ref.scope),
    ) ?? (await discover(subject))
  return { subject, patch: location.patch, row: row ?? namesakes.find(({ scope }) => scope === ref.scope) }
}

/** Some clouds let two resources share a name. The one that is managed is then the one that is meant. */
function onlyOne(name: string, rows: Resource[]): Resource | undefined {
  const meant = rows.length > 1 ? rows.filter((row) => row.applied) : rows
  if (rows.length === 0 || meant.length === 1) return meant[0]
  const ids = listWords(rows.map((row) => row.cloudId ?? row.id))
  throw invalid([
    errorAt(NAME_PATH, `Several resources here are named ${name} (${ids}). Change the one you mean from its page.`),
  ])
}

async function discover({ account, name, ref }: Subject): Promise<Resource | undefined> {
  const observed = await observeResource(account, ref)
  if (!observed) return undefined
  const row = await findByCloudId(database(), account.id, observed.cloudId)
  if (row && (row.name === name || row.name === row.cloudName)) return row
  throw invalid([
    errorAt(NAME_PATH, `The name ${ref.cloudName} is taken in the cloud${row ? `, by ${row.name}` : ''}.`),
  ])
}
