import { getTableColumns, sql } from 'drizzle-orm'
import { type Account, type NodeRow, nodes, resources } from '@/db/schema'
import { inAccountOf } from '../accounts/internal'
import type { Caller } from '../caller'
import { nodeLoad } from '../capacity/sql'
import { clusterOfResource, stalenessOf } from '../resources/view'
import type { PastHealth } from './past-health'
import type { NodeView } from './views'

const {
  digest: _digest,
  resourceId: _resourceId,
  kubernetesName: _kubernetesName,
  ...shownColumns
} = getTableColumns(nodes)

/** For a query that joins `resources`. */
export const nodeColumns = {
  ...shownColumns,
  resource: {
    id: resources.id,
    name: resources.name,
    kind: resources.kind,
    category: resources.category,
    managed: sql<boolean>`${resources.applied} is not null`,
  },
  cluster: clusterOfResource,
  staleSince: resources.staleSince,
  load: nodeLoad,
}

type Joined = Pick<NodeRow, keyof typeof shownColumns> &
  Pick<NodeView, 'resource' | 'cluster'> & {
    staleSince: Date | null
    load: Pick<NodeView, 'capacity' | 'usage'> | null
    held?: NodeView['held']
    past?: PastHealth | null
  }

export function viewNode(caller: Caller, account: Account, row: Joined): NodeView {
  const { isStale, since } = stalenessOf(account, row)
  const { resource } = row
  const { capacity = null, usage = null } = (!row.goneAt && row.load) || {}
  const doubt = row.goneAt
    ? 'It no longer exists.'
    : isStale
      ? `It could not be read lately. It was ${row.health} when last seen.`
      : null
  return {
    id: row.id,
    name: row.name,
    zone: row.zone,
    health: doubt ? 'unknown' : row.health,
    reason: doubt ?? row.reason,
    ...row.past,
    privateIps: row.privateIps,
    publicIps: row.publicIps,
    healthSource: row.healthSource,
    healthSince: row.healthSince.toISOString(),
    state: row.state,
    providerHealth: doubt ? 'unknown' : row.providerVerdict.health,
    kubernetes: row.kubernetes && {
      ...row.kubernetes,
      outdated: row.kubernetes.outdated || doubt !== null,
      pods: capacity?.pods.requested ?? null,
    },
    capacity,
    usage,
    cloudId: row.cloudId,
    machineType: row.machineType,
    labels: row.labels,
    facts: row.facts,
    consoleUrl: row.consoleUrl,
    ...inAccountOf(caller, account),
    resource,
    cluster: resource.category === 'cluster' ? { id: resource.id, name: resource.name } : row.cluster,
    staleSince: row.goneAt ? null : since,
    createdAt: row.createdAt.toISOString(),
    goneAt: row.goneAt?.toISOString() ?? null,
    held: row.held ?? null,
  }
}
