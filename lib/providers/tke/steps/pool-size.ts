import { CloudError } from '@/lib/core/cloud-error'
import { defineStep, type Step, type StepContext, type StepResult } from '@/lib/core/step'
import { count } from '@/lib/core/words'
import type { Api } from '../api/client'
import { isShortage } from '../api/errors'
import { fetchNodes, type Node } from '../api/nodes'
import {
  fetchActivities,
  fetchNormalPools,
  fetchPool,
  isAtRest,
  type Pool,
  requirePool,
  requireWholePool,
} from '../api/pools'
import type { As } from '../api/types'
import { isMadeBy } from '../observe/common'
import { launchFailure } from '../observe/pool'
import { poolSpec } from '../observe/pool-spec'
import { poolRequest } from '../requests/pool'
import type { PoolSpec } from '../specs/pool-fields'
import type { CreateInput } from './instance'
import { aftermath, type Departure, type LeftAt } from './leftovers'
import { accepted, idFrom, refuseNamesake, untraced, waiting } from './outcomes'

/** What was already wrong when the step began, and so is not its failure. */
type Baseline = { activityId: string | null; sick: string[] }

const lastActivity = async (api: Api, pool: Pool): Promise<As.Activity | undefined> =>
  (await fetchActivities(api, [pool])).get(pool.id)
const failedIn = (nodes: Node[]): Node[] => nodes.filter((node) => node.InstanceState === 'failed')

/** The pool's nodes once it has as many as it wants and all are up. Until then, what the step waits for. */
async function settle<Handle extends Baseline>(
  api: Api,
  context: Pick<StepContext, 'startedAt'>,
  pool: Pool,
  handle: Handle,
): Promise<Node[] | StepResult<Handle>> {
  const nodes = await fetchNodes(api, pool.clusterId, { poolId: pool.id })
  const ready = nodes.filter((node) => node.InstanceState === 'running').length
  const starting = nodes.length - ready - failedIn(nodes).length
  const wait = (reason: string): StepResult<Handle> => ({
    ...waiting(context, handle, reason),
    progress: nodes.length > pool.wanted ? undefined : { done: ready, total: pool.wanted, unit: 'nodes ready' },
  })
  if (!isAtRest(pool)) return wait(`TKE says ${pool.state}.`)
  if (nodes.length > pool.wanted) return wait(`${count(nodes.length - pool.wanted, 'node is', 'nodes are')} leaving.`)
  if (starting > 0) return wait(`TKE is setting up ${count(starting, 'node')}.`)

  if (nodes.length < pool.wanted) {
    const missing = count(pool.wanted - nodes.length, 'node')
    const activity = await lastActivity(api, pool)
    const failure = activity?.ActivityId === handle.activityId ? undefined : launchFailure(activity)
    if (!failure) return wait(`Tencent is buying ${missing}.`)
    const isShort = isShortage(`${failure.code} ${failure.reason}`)
    const advice = isShort ? ' Add a backup type, lower the size, or retry later.' : ''
    const message = `${missing} of ${pool.wanted} could not be launched. ${failure.reason}${advice}`
    throw new CloudError(isShort ? 'no-capacity' : 'failed', message, { code: failure.code })
  }
  const [broken] = failedIn(nodes).filter((node) => !handle.sick.includes(node.InstanceId))
  if (broken) throw new CloudError('failed', `TKE could not set up ${broken.InstanceId}: ${broken.FailedReason}`)
  return nodes
}

export function createPool(api: Api): Step {
  const idNamed = (pools: Pool[], name: string): string | undefined => pools.find((pool) => pool.name === name)?.id
  const fresh = (id: string): Baseline & { id: string } => ({ id, activityId: null, sick: [] })
  return defineStep<CreateInput<PoolSpec>, Baseline & { id: string }>({
    resendable: false,
    async start({ input, ref, token }) {
      refuseNamesake(ref.cloudName, idNamed(await fetchNormalPools(api, ref.scope), ref.cloudName))
      const old = input.predecessorId ? await requireWholePool(api, ref.scope, input.predecessorId) : undefined
      const reply = await api.tke(
        'CreateClusterNodePool',
        poolRequest(input.spec, ref.cloudName, token, old?.native ? undefined : old),
      )
      const cloudId = idFrom(reply.NodePoolId)
      return { ...accepted(reply, fresh(cloudId)), cloudId }
    },
    async poll(context, handle) {
      const pool = await fetchPool(api, context.ref.scope, handle.id)
      if (!pool) return waiting(context, handle, `TKE does not list ${handle.id} yet.`)
      const settled = await settle(api, context, pool, handle)
      return Array.isArray(settled) ? { state: 'done' } : settled
    },
    async recover({ ref, token }) {
      const pools = await fetchNormalPools(api, ref.scope)
      const ours = pools.find((pool) => pool.id === ref.cloudId || isMadeBy(pool.normal.Tags, token))
      if (ours) return { ...accepted(null, fresh(ours.id)), cloudId: ours.id }
      return untraced(ref.cloudName, idNamed(pools, ref.cloudName))
    },
  })
}

/** The departure lists only the machines that would leave something behind, were they the ones to go. */
export type ResizeInput = Departure & { size: number }

const STALE_READ_MS = 60_000

type Resizing = Baseline & { hasTaken: boolean; leftAt: LeftAt }

export function resizePool(api: Api): Step {
  async function baseline(pool: Pool): Promise<Resizing> {
    const [activity, nodes] = await Promise.all([
      lastActivity(api, pool),
      fetchNodes(api, pool.clusterId, { poolId: pool.id }),
    ])
    const sick = failedIn(nodes).map((node) => node.InstanceId)
    return { activityId: activity?.ActivityId ?? null, sick, hasTaken: false, leftAt: null }
  }

  return defineStep<ResizeInput, Resizing>({
    resendable: true,
    async start({ ref, input }) {
      const pool = await requirePool(api, ref.scope, ref.cloudId)
      const handle = await baseline(pool)
      const target = { ClusterId: ref.scope, NodePoolId: pool.id }
      const reply = await (pool.native
        ? api.native('ScaleNodePool', { ...target, Replicas: input.size })
        : api.tke('ModifyNodePoolDesiredCapacityAboutAsg', { ...target, DesiredCapacity: input.size }))
      return accepted(reply, handle)
    },
    async poll(context, earlier) {
      const { ref, input } = context
      const pool = await requirePool(api, ref.scope, ref.cloudId)
      // The autoscaler is free to move the new size again, and may do so before we have seen it.
      const mayHaveMoved = poolSpec(pool).enable_auto_scale === true && Date.now() - context.startedAt > STALE_READ_MS
      const handle = { ...earlier, hasTaken: earlier.hasTaken || pool.desired === input.size || mayHaveMoved }
      if (!handle.hasTaken) return waiting(context, handle, `TKE still shows the size as ${pool.desired}.`)
      const settled = await settle(api, context, pool, handle)
      if (!Array.isArray(settled)) return settled
      const staying = new Set(settled.map((node) => node.InstanceId))
      const machineIds = input.machineIds.filter((id) => !staying.has(id))
      const result = await aftermath(api, { ...input, machineIds }, handle.leftAt)
      return result.state === 'done' ? result : { ...result, handle: { ...handle, leftAt: result.handle } }
    },
    async recover({ ref, input }) {
      const pool = await requirePool(api, ref.scope, ref.cloudId)
      // Auto Scaling stops after five failed launches, and setting the size again makes it try once more.
      if (pool.desired !== input.size || launchFailure(await lastActivity(api, pool))) return { state: 'absent' }
      return accepted(null, await baseline(pool))
    },
  })
}
