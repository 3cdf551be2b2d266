import { CloudError } from '@/lib/core/cloud-error'
import { type CountedPage, type PagedRows, wholeRows } from '@/lib/core/paging'
import type { Api } from './client'
import { allPages, byIds, PAGE_SIZE, type PageRange, readPages } from './paging'
import type { Cbs, Cvm, Native, Tke } from './types'

export type Node = Tke.Instance & { InstanceId: string }

/** A cluster's node, with what CVM or the native API knows of its machine. */
export interface NodeWithMachine {
  node: Node
  machine?: Cvm.Instance
  native?: Native.NativeNodeInfo
}

/** Native, super and external nodes have ids of other forms, which CVM refuses. */
export const isCvmId = (id: string): boolean => id.startsWith('ins-')
export const isPrepaid = (machine?: { InstanceChargeType?: string }): boolean =>
  machine?.InstanceChargeType === 'PREPAID'

/** `FailedReason` repeats the node's Ready condition from Kubernetes, as in `=Ready:True`, even beside `running`. */
export const isNotReady = (node: Node): boolean =>
  node.InstanceState === 'running' && /\bReady:(False|Unknown)/.test(node.FailedReason ?? '')

export interface NodeFilter {
  poolId?: string
  /** At most 100. */
  ids?: string[]
  withMasters?: boolean
}

async function nodePage(api: Api, ClusterId: string, filter: NodeFilter, range: PageRange): Promise<CountedPage<Node>> {
  const reply = await api.tke('DescribeClusterInstances', {
    ClusterId,
    InstanceIds: filter.ids,
    InstanceRole: filter.withMasters ? 'ALL' : undefined,
    Filters: filter.poolId ? [{ Name: 'nodepool-id', Values: [filter.poolId] }] : undefined,
    ...range,
  })
  return { total: reply.TotalCount, rows: reply.InstanceSet as Node[] | undefined }
}

export function fetchNodes(api: Api, clusterId: string, filter: NodeFilter = {}): Promise<Node[]> {
  return readNodes(api, clusterId, filter).then(wholeRows)
}

export function readNodes(api: Api, clusterId: string, filter: NodeFilter): Promise<PagedRows<Node>> {
  return readPages<Node>(
    (node) => node.InstanceId,
    (range) => nodePage(api, clusterId, filter, range),
  )
}

const findMachines = byIds<Cvm.Instance>(
  (machine) => machine.InstanceId,
  async (api, InstanceIds) => (await api.cvm('DescribeInstances', { InstanceIds, Limit: PAGE_SIZE })).InstanceSet,
)

export function fetchMachines(api: Api, ids: readonly string[]): Promise<Map<string | undefined, Cvm.Instance>> {
  return findMachines(api, ids.filter(isCvmId))
}

export function searchMachines(api: Api, Name: string, value: string): Promise<Cvm.Instance[]> {
  return allPages<Cvm.Instance>(
    (machine) => machine.InstanceId,
    async (page) => {
      const reply = await api.cvm('DescribeInstances', { ...page, Filters: [{ Name, Values: [value] }] })
      return { total: reply.TotalCount, rows: reply.InstanceSet }
    },
  )
}

export const fetchDisks = byIds<Cbs.Disk>(
  (disk) => disk.DiskId,
  async (api, DiskIds) => (await api.cbs('DescribeDisks', { DiskIds, Limit: PAGE_SIZE })).DiskSet,
)

function fetchNativeNodes(api: Api, ClusterId: string): Promise<PagedRows<Native.Instance>> {
  return readPages<Native.Instance>(
    (node) => node.InstanceId,
    async (page) => {
      const Filters = [{ Name: 'InstanceType', Values: ['Native'] }]
      const reply = await api.native('DescribeClusterInstances', { ClusterId, Filters, ...page })
      if (reply.Errors?.length) throw new CloudError('unreachable', `TKE listed only some nodes: ${reply.Errors[0]}`)
      return { total: reply.TotalCount, rows: reply.InstanceSet }
    },
  )
}

export async function withMachines(api: Api, nodes: Node[]): Promise<NodeWithMachine[]> {
  const machines = await fetchMachines(
    api,
    nodes.map((node) => node.InstanceId),
  )
  return nodes.map((node) => ({ node, machine: machines.get(node.InstanceId) }))
}

/** For a plan, which goes by the nodes that there are at one moment. */
export async function fetchNodesWithMachines(
  api: Api,
  clusterId: string,
  filter: NodeFilter,
): Promise<NodeWithMachine[]> {
  return (await readNodesWithMachines(api, clusterId, filter)).rows
}

/** Each page goes on to CVM as it arrives, since the two services have rate limits of their own. */
export async function readNodesWithMachines(
  api: Api,
  clusterId: string,
  filter: NodeFilter,
): Promise<PagedRows<NodeWithMachine>> {
  const { rows: members, isWhole } = await readPages<NodeWithMachine>(
    ({ node }) => node.InstanceId,
    async (range) => {
      const { total, rows } = await nodePage(api, clusterId, filter, range)
      return { total, rows: await withMachines(api, rows ?? []) }
    },
  )
  if (!members.some(({ node }) => node.InstanceId.startsWith('np-'))) return { rows: members, isWhole }
  const { rows: natives } = await fetchNativeNodes(api, clusterId)
  const nativeById = new Map(natives.map(({ InstanceId, Native }) => [Native?.MachineName ?? InstanceId, Native]))
  return { rows: members.map((member) => ({ ...member, native: nativeById.get(member.node.InstanceId) })), isWhole }
}
