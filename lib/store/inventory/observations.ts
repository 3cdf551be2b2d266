import { and, eq, getTableColumns, inArray, isNull, sql } from 'drizzle-orm'
import type { Transaction } from '@/db/client'
import { type Resource, resources } from '@/db/schema'
import { countByZone } from '@/lib/core/health'
import type { Kind } from '@/lib/core/kind'
import { prune, withUnread } from '@/lib/core/merge'
import type { ObservedNode, ObservedResource } from '@/lib/core/observation'
import { shapeOf } from '@/lib/core/shape'
import { returnParts } from '../parts'
import { driftColumns } from './applied'
import { digestOf } from './digest'
import { markGone, underOperation } from './gone'
import { recordOutsideChange, recordResourceGap } from './history'
import { type JoinReports, readReports } from './join'
import { missedNodes } from './missed-nodes'
import { learnNewFields } from './new-fields'
import { type OwnedNodes, writeNodes } from './nodes'
import { idsByCloudId, isRecreated } from './resource'

export interface Observation {
  kind: Kind
  observed: ObservedResource
  order: number
}

type Row = Resource & { underOperation: boolean }

/** An observation that differs from what is stored. Without a `row`, it gets a new one. */
interface News extends Observation {
  row: Row | undefined
  digest: string | null
  parentId: string | undefined
  /** Where its nodes are in Kubernetes. */
  clusterId: string | undefined
  nodes: ObservedNode[] | null
}

/** Stores what was read of an account's resources and their nodes, unless something newer is stored. */
export async function writeObservations(tx: Transaction, accountId: string, all: Observation[]): Promise<void> {
  const distinct = [...new Map(all.map((each) => [each.observed.cloudId, each])).values()]
  // Clusters go first, as a pool's row names its cluster's.
  for (const hasCluster of [false, true]) {
    const some = distinct.filter(({ observed }) => (observed.clusterId !== null) === hasCluster)
    const news = some.length > 0 ? await findNews(tx, accountId, some) : []
    if (news.length > 0) await writeNews(tx, accountId, news)
  }
}

async function findNews(tx: Transaction, accountId: string, observations: Observation[]): Promise<News[]> {
  const cloudIds = observations.map(({ observed }) => observed.cloudId)
  const stored = await tx
    .select({ ...getTableColumns(resources), underOperation })
    .from(resources)
    .where(and(eq(resources.accountId, accountId), inArray(resources.cloudId, cloudIds)))
    .orderBy(sql`gone_at desc nulls first`)
  const clusters = observations.flatMap(({ observed }) => observed.clusterId ?? [])
  const clusterIds = await idsByCloudId(tx, accountId, clusters)
  const seen = observations.flatMap(({ observed }) => observed.nodes ?? [])

  const news: News[] = []
  for (const observation of observations) {
    const { kind, observed } = observation
    const latest = stored.find((row) => row.kind === observed.kind && row.cloudId === observed.cloudId)
    const [row, digest] = [await rowFor(tx, accountId, observation, latest), digestOf(observed)]
    if (row === 'skip' || row?.digest === digest) continue
    // No driver knows a cluster of another account, so a joined pool stays in the one that its row has.
    const parentId = (kind.joins ? row?.clusterId : clusterIds.get(observed.clusterId)) ?? undefined
    // A page boundary that moved during the listing can give a node twice.
    const nodes = observed.nodes && [...new Map(observed.nodes.map((node) => [node.cloudId, node])).values()]
    if (nodes && row && observed.mayLackNodes) nodes.push(...(await missedNodes(tx, row.id, seen)))
    news.push({
      ...observation,
      row,
      // Without its cluster's row it must be written again, however little it changes.
      digest: observed.clusterId === null || clusterIds.has(observed.clusterId) ? digest : null,
      parentId,
      clusterId: kind.category === 'cluster' ? row?.id : parentId,
      nodes,
    })
  }
  return news
}

/** The row that an observation belongs in, given the `latest` with its id. `undefined` asks for a new one. */
async function rowFor(
  tx: Transaction,
  accountId: string,
  { observed, order }: Observation,
  latest: Row | undefined,
): Promise<Row | 'skip' | undefined> {
  if (latest && latest.observedOrder > order) return 'skip'
  if (latest && !latest.goneAt) {
    if (latest.underOperation || !isRecreated(latest, observed)) return latest
    await markGone(tx, [latest.id], order)
    return undefined
  }

  // Only the operation that is creating a resource of this name can tell whether this one is its own.
  const inAccount = and(eq(resources.accountId, accountId), eq(resources.kind, observed.kind))
  const sameName = and(eq(resources.scope, observed.scope), eq(resources.cloudName, observed.cloudName))
  const awaited = await tx.$count(
    resources,
    and(inAccount, sameName, isNull(resources.cloudId), isNull(resources.goneAt), underOperation),
  )
  if (awaited > 0) return 'skip'
  return latest && !isRecreated(latest, observed) ? latest : undefined
}

async function writeNews(tx: Transaction, accountId: string, news: News[]): Promise<void> {
  const join = await readReports(tx, accountId, news)
  const owned: OwnedNodes[] = []
  for (const each of news) owned.push(...(await writeRow(tx, accountId, each, join)))
  await writeNodes(tx, accountId, owned)
}

/** Answers its nodes as they are to be stored, if they were read. */
async function writeRow(tx: Transaction, accountId: string, news: News, join: JoinReports): Promise<OwnedNodes[]> {
  const { kind, observed, order, row, digest, parentId, clusterId, nodes } = news
  const { unreadPaths = [] } = observed
  const spec = prune(shapeOf(kind.schema), withUnread(observed.spec, unreadPaths, row?.observed ?? observed.spec))
  const joined = nodes?.map((node) => join(clusterId, node))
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
    digest,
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
  return labelled ? [{ resourceId: id, nodes: labelled }] : []
}
