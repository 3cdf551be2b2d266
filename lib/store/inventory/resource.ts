import { and, eq, getTableColumns, isNull, sql } from 'drizzle-orm'
import type { Queryable, Transaction } from '@/db/client'
import { type Resource, resources } from '@/db/schema'
import { countByZone } from '@/lib/core/health'
import type { Kind } from '@/lib/core/kind'
import { prune, withUnread } from '@/lib/core/merge'
import type { ObservedResource, ResourceRef } from '@/lib/core/observation'
import { shapeOf } from '@/lib/core/shape'
import { returnParts } from '../parts'
import { driftColumns } from './applied'
import { digestOf } from './digest'
import { markGone, underOperation } from './gone'
import { recordOutsideChange, recordResourceGap } from './history'
import { joinReports } from './join'
import { missedNodes } from './missed-nodes'
import { learnNewFields } from './new-fields'
import { writeNodes } from './nodes'

export function refOf({ kind, scope, cloudName, cloudId }: ResourceRef): ResourceRef {
  return { kind, scope, cloudName, cloudId }
}

export async function findResource(db: Queryable, id: string): Promise<Resource | undefined> {
  const [row] = await db.select().from(resources).where(eq(resources.id, id))
  return row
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

export interface Observation {
  accountId: string
  kind: Kind
  observed: ObservedResource
  order: number
}

/** Stores what was read of one resource and its nodes, unless something newer is stored. */
export async function writeResource(tx: Transaction, observation: Observation): Promise<void> {
  const { accountId, kind, observed, order } = observation
  const row = await rowFor(tx, observation)
  const digest = digestOf(observed)
  if (row === 'skip' || row?.digest === digest) return

  const { unreadPaths = [] } = observed
  const spec = prune(shapeOf(kind.schema), withUnread(observed.spec, unreadPaths, row?.observed ?? observed.spec))
  const cluster = observed.clusterId === null ? undefined : await findByCloudId(tx, accountId, observed.clusterId)
  // No driver knows a cluster of another account, so a joined pool stays in the one that its row has.
  const parentId = (kind.joins ? row?.clusterId : cluster?.id) ?? undefined
  const clusterId = kind.category === 'cluster' ? row?.id : parentId
  // A page boundary that moved during the listing can give a node twice.
  const distinct = observed.nodes && [...new Map(observed.nodes.map((node) => [node.cloudId, node])).values()]
  if (distinct && row && observed.mayLackNodes) distinct.push(...(await missedNodes(tx, row.id, distinct)))
  const joined = distinct && (await joinReports(tx, { accountId, clusterId }, distinct))
  const pool = kind.pool?.read(spec)
  const learns = row?.lacksNewFields && unreadPaths.length === 0
  const applied = learns ? await learnNewFields(tx, kind, row, spec) : (row?.applied ?? null)
  const columns = {
    scope: observed.scope,
    cloudName: observed.cloudName,
    incarnation: observed.incarnation ?? null,
    clusterId: parentId ?? null,
    location: observed.location,
    state: observed.state,
    phase: observed.phase,
    reason: observed.reason,
    version: observed.version ?? null,
    consoleUrl: observed.consoleUrl ?? null,
    observed: spec,
    outputs: observed.outputs ?? {},
    wantedNodes: observed.wantedNodes,
    pool: pool ?? null,
    billed: kind.billed?.(spec, observed.location) ?? null,
    zones: joined ? countByZone(joined) : row?.zones,
    // Without its cluster's row it must be written again, however little it changes.
    digest: observed.clusterId !== null && !cluster ? null : digest,
    observedOrder: order,
    staleSince: observed.nodes ? null : (row?.staleSince ?? new Date()),
    goneAt: null,
    ...driftColumns(kind, {
      observed: spec,
      applied,
      driftSince: row?.driftSince ?? null,
      wantedNodes: observed.wantedNodes,
      sleep: row?.sleep ?? null,
    }),
  }
  const name = observed.name ?? observed.cloudName
  const id = row?.id ?? crypto.randomUUID()
  if (row && !row.underOperation && !row.lacksNewFields) await recordOutsideChange(tx, kind, row, spec)
  if (row && observed.nodes) await recordResourceGap(tx, row)
  if (row?.goneAt) await returnParts(tx, row.id, row.goneAt)
  if (row) {
    // A rename in the cloud is followed, unless users already know the resource by a name of its own.
    const follows = row.name === row.cloudName && row.cloudName !== observed.cloudName
    await tx
      .update(resources)
      .set({ ...columns, name: follows ? name : row.name })
      .where(eq(resources.id, id))
  } else {
    await tx
      .insert(resources)
      .values({ ...columns, id, accountId, name, kind: kind.id, category: kind.category, cloudId: observed.cloudId })
  }
  const labelled = joined?.map((node) => ({ ...node, labels: { ...pool?.labels, ...node.labels } }))
  if (labelled) await writeNodes(tx, { id, accountId }, labelled)
}

/** The row that an observation belongs in. `undefined` asks for a new one. */
async function rowFor(
  tx: Transaction,
  { accountId, observed, order }: Observation,
): Promise<(Resource & { underOperation: boolean }) | 'skip' | undefined> {
  const inAccount = and(eq(resources.accountId, accountId), eq(resources.kind, observed.kind))
  const [row] = await tx
    .select({ ...getTableColumns(resources), underOperation })
    .from(resources)
    .where(and(inAccount, eq(resources.cloudId, observed.cloudId)))
    .orderBy(sql`gone_at desc nulls first`)
    .limit(1)
  if (row && row.observedOrder > order) return 'skip'
  if (row && !row.goneAt) {
    if (row.underOperation || !isRecreated(row, observed)) return row
    await markGone(tx, [row.id], order)
    return undefined
  }

  // Only the operation that is creating a resource of this name can tell whether this one is its own.
  const sameName = and(eq(resources.scope, observed.scope), eq(resources.cloudName, observed.cloudName))
  const awaited = await tx.$count(
    resources,
    and(inAccount, sameName, isNull(resources.cloudId), isNull(resources.goneAt), underOperation),
  )
  if (awaited > 0) return 'skip'
  return row && !isRecreated(row, observed) ? row : undefined
}
