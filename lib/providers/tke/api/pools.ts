import { CloudError, orNull } from '@/lib/core/cloud-error'
import { readFromListing } from '@/lib/outbound/share'
import type { Api } from './client'
import { allPages, byIds, PAGE_SIZE } from './paging'
import type { As, Native, Tke } from './types'

interface PoolBasics {
  id: string
  clusterId: string
  name: string
  state: string
  /** What Auto Scaling, or the native controller, aims for. */
  desired: number
  /** The same plus the machines that were added by hand. */
  wanted: number
}

export interface NormalPool extends PoolBasics {
  normal: Tke.NodePool
  native?: undefined
  /** These two are there once `withScaling` has run. */
  group?: As.AutoScalingGroup
  launch?: As.LaunchConfiguration
}

export interface NativePool extends PoolBasics {
  native: Native.NodePool
  normal?: undefined
}

export type Pool = NormalPool | NativePool

/** A normal pool at rest is `normal`, and a native one `Running`. */
export const isAtRest = (pool: Pool): boolean => ['normal', 'running'].includes(pool.state.toLowerCase())

const byId = (id?: string): Tke.Filter[] | undefined => (id ? [{ Name: 'NodePoolsId', Values: [id] }] : undefined)

function basics(clusterId: string, pool: Tke.NodePool | Native.NodePool, desired = 0, added = 0): PoolBasics {
  const { NodePoolId: id = '', Name: name, LifeState: state } = pool
  return { id, clusterId, name: name || id, state: state ?? '', desired, wanted: desired + added }
}

export async function fetchNormalPools(api: Api, ClusterId: string, id?: string): Promise<NormalPool[]> {
  const { NodePoolSet } = await api.tke('DescribeClusterNodePools', { ClusterId, Filters: byId(id) })
  return (NodePoolSet ?? [])
    .filter((pool) => pool.LifeState !== 'deleted')
    .map((normal) => ({
      ...basics(ClusterId, normal, normal.DesiredNodesNum ?? 0, normal.NodeCountSummary?.ManuallyAdded?.Total ?? 0),
      normal,
    }))
}

async function fetchNativePools(api: Api, ClusterId: string, id?: string): Promise<NativePool[]> {
  const pools = await allPages<Native.NodePool>(
    (pool) => pool.NodePoolId,
    async (page) => {
      const reply = await api.native('DescribeNodePools', { ClusterId, Filters: byId(id) as Native.Filter[], ...page })
      return { total: reply.TotalCount, rows: reply.NodePools }
    },
  )
  return pools
    .filter((pool) => pool.Type === 'Native')
    .map((native) => ({ ...basics(ClusterId, native, native.Native?.Replicas ?? 0), native }))
}

export async function fetchPools(api: Api, clusterId: string): Promise<Pool[]> {
  const [normal, native] = await Promise.all([fetchNormalPools(api, clusterId), fetchNativePools(api, clusterId)])
  return [...normal.filter(({ id }) => !native.some((pool) => pool.id === id)), ...native]
}

async function fetchPoolAlone(api: Api, clusterId: string, id: string): Promise<Pool | undefined> {
  const isWanted = (pool: Pool): boolean => pool.id === id
  const normal = (await orNull(fetchNormalPools(api, clusterId, id)))?.find(isWanted)
  return normal ?? (await orNull(fetchNativePools(api, clusterId, id)))?.find(isWanted)
}

const fromCluster = readFromListing(fetchPools, (pool) => pool.id)

export function fetchPool(api: Api, clusterId: string, id: string): Promise<Pool | undefined> {
  return fromCluster(api, clusterId, id, () => fetchPoolAlone(api, clusterId, id))
}

export async function requirePool(api: Api, clusterId: string, id: string | null): Promise<Pool> {
  const pool = id === null ? undefined : await fetchPool(api, clusterId, id)
  if (!pool) throw new CloudError('not-found', `The node pool ${id} no longer exists.`)
  return pool
}

const findGroups = byIds<As.AutoScalingGroup>(
  (group) => group.AutoScalingGroupId,
  async (api, AutoScalingGroupIds) =>
    (await api.as('DescribeAutoScalingGroups', { AutoScalingGroupIds, Limit: PAGE_SIZE })).AutoScalingGroupSet,
)

const findLaunches = byIds<As.LaunchConfiguration>(
  (launch) => launch.LaunchConfigurationId,
  async (api, LaunchConfigurationIds) =>
    (await api.as('DescribeLaunchConfigurations', { LaunchConfigurationIds, Limit: PAGE_SIZE })).LaunchConfigurationSet,
)

/** Adds each normal pool's scaling group and launch configuration, in two calls for every hundred pools. */
export async function withScaling(api: Api, pools: Pool[]): Promise<Pool[]> {
  const [groups, launches] = await Promise.all([
    findGroups(
      api,
      pools.map((pool) => pool.normal?.AutoscalingGroupId),
    ),
    findLaunches(
      api,
      pools.map((pool) => pool.normal?.LaunchConfigurationId),
    ),
  ])
  return pools.map((pool) =>
    pool.native
      ? pool
      : {
          ...pool,
          group: groups.get(pool.normal.AutoscalingGroupId),
          launch: launches.get(pool.normal.LaunchConfigurationId),
        },
  )
}

export async function requireWholePool(api: Api, clusterId: string, id: string | null): Promise<Pool> {
  const pool = await requirePool(api, clusterId, id)
  return (await withScaling(api, [pool]))[0] ?? pool
}

const findActivities = byIds<As.Activity>(
  (activity) => activity.AutoScalingGroupId,
  async (api, AutoScalingGroupIds) =>
    (await api.as('DescribeAutoScalingGroupLastActivities', { AutoScalingGroupIds, ExcludeCancelledActivity: true }))
      .ActivitySet,
)

/** What Auto Scaling last did for each pool, by pool id. */
export async function fetchActivities(api: Api, pools: Pool[]): Promise<Map<string, As.Activity | undefined>> {
  const activities = await findActivities(
    api,
    pools.map((pool) => pool.normal?.AutoscalingGroupId),
  )
  return new Map(pools.map((pool) => [pool.id, activities.get(pool.normal?.AutoscalingGroupId)]))
}
