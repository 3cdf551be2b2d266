import {
  DeleteClusterNodepoolRequest,
  ModifyClusterNodePoolRequest,
  RemoveNodePoolNodesRequest,
  UpgradeClusterNodepoolRequest,
} from '@alicloud/cs20151215'
import { orNull } from '@/lib/core/cloud-error'
import { diffSpecs } from '@/lib/core/diff'
import type { JsonObject, Spec } from '@/lib/core/json'
import type { Part } from '@/lib/core/observation'
import { shapeOf } from '@/lib/core/shape'
import { defineStep, giveUpAfter, type Step, type StepContext, type StepResult } from '@/lib/core/step'
import type { Api } from '../api/client'
import { regionOf } from '../api/clusters'
import { getPool, listNodes, versionOf } from '../api/pools'
import { findTask, hasFailed, isUnderWay, latestTask, taskFailure } from '../api/tasks'
import { poolSpecOf } from '../pool-mapping'
import { poolFields } from '../specs/pool-fields'
import { following, followPool, type Goal, type PoolHandle } from './follow-pool'
import { type Link, linked } from './inputs'
import { keepingHiddenEntries } from './unmodelled'

type Target = { cluster: string; pool: Link; goal: Goal }
/** `paths` are those of `after` that the request sets. */
export type ModifyPoolInput = Target & { request: JsonObject; after: Spec; paths: string[] }
export type UpgradePoolInput = Target & { atOnce: number }
export type RemoveNodesInput = Target & { instances: string[] }
export type DeletePoolInput = { cluster: string; pool: string; prepaid: Part[] }

type Accepted = { taskId?: string; requestId?: string }
type Where = { region: string; cluster: string; pool: string }

function poolChange<Input extends Target>(
  api: Api,
  send: (where: Where, input: Input) => Promise<Accepted>,
  /** Whether the pool shows the write. `isBusy`: a task is at work on it. */
  hasArrived: (where: Where, input: Input, isBusy: boolean) => Promise<boolean>,
): Step {
  const locate = async (context: StepContext<Input>): Promise<Where> => ({
    region: await regionOf(api, context.input.cluster),
    cluster: context.input.cluster,
    pool: linked(context, context.input.pool),
  })
  return defineStep<Input, PoolHandle>({
    resendable: true,
    async start(context) {
      const where = await locate(context)
      const { taskId, requestId } = await send(where, context.input)
      return following({ cluster: where.cluster, pool: where.pool, task: taskId }, requestId)
    },
    poll: (context, handle) => followPool(api, context, handle),
    async recover(context) {
      const where = await locate(context)
      const task = await latestTask(api, where.cluster, where.pool)
      // Each of these writes sets absolute values, so the way to mend a failed one is to send it again.
      if (hasFailed(task) || !(await hasArrived(where, context.input, isUnderWay(task)))) return { state: 'absent' }
      return following({ cluster: where.cluster, pool: where.pool, task: task?.taskId })
    },
  })
}

function deletePool(api: Api): Step {
  const gone = ({ prepaid }: DeletePoolInput): StepResult<PoolHandle> => ({ state: 'done', left: prepaid })
  return defineStep<DeletePoolInput, PoolHandle>({
    resendable: true,
    async start({ input }) {
      const { cluster, pool } = input
      const request = new DeleteClusterNodepoolRequest({ force: true })
      const send = (region: string): Promise<Accepted> =>
        api.ack(region, 'DeleteClusterNodepool', (client) => client.deleteClusterNodepool(cluster, pool, request))
      const reply = await orNull(regionOf(api, cluster).then(send))
      return reply ? following({ cluster, pool, task: reply.taskId }, reply.requestId) : gone(input)
    },
    async poll(context, handle) {
      const pool = await orNull(getPool(api, handle.cluster, handle.pool))
      if (!pool) return gone(context.input)
      const task = await findTask(api, handle.cluster, handle.task)
      if (hasFailed(task)) throw taskFailure(task)
      const waitingFor = `The pool is ${pool.status?.state}.`
      if (!isUnderWay(task)) giveUpAfter(60, context, waitingFor)
      return { state: 'running', handle, waitingFor }
    },
    async recover({ input }) {
      const { cluster, pool } = input
      const found = await orNull(getPool(api, cluster, pool))
      if (!found) return gone(input)
      if (found.status?.state !== 'deleting') return { state: 'absent' }
      return following({ cluster, pool, task: (await latestTask(api, cluster, pool))?.taskId })
    },
  })
}

export function poolSteps(api: Api): Record<string, Step> {
  const members = async ({ cluster, pool }: Where, instances: string[]): Promise<string[]> =>
    (await listNodes(api, cluster, pool))
      .filter((node) => instances.includes(node.instanceId ?? '') && node.state !== 'removing')
      .map((node) => node.instanceId ?? '')

  return {
    'modify-pool': poolChange<ModifyPoolInput>(
      api,
      async ({ region, cluster, pool }, { request: given, paths }) => {
        const sendsList = paths.some((path) => ['labels', 'tags', 'data_disks'].includes(path))
        const request = new ModifyClusterNodePoolRequest(
          sendsList ? keepingHiddenEntries(given, await getPool(api, cluster, pool)) : given,
        )
        return api.ack(region, 'ModifyClusterNodePool', (client) =>
          client.modifyClusterNodePool(cluster, pool, request),
        )
      },
      // A secret never reads back, so a request that holds one is always sent again.
      async ({ cluster, pool }, { after, paths }) => {
        const differences = diffSpecs(
          shapeOf(poolFields),
          poolSpecOf(cluster, await getPool(api, cluster, pool)),
          after,
        )
        return !paths.includes('user_data') && !differences.some(({ path }) => paths.includes(path))
      },
    ),
    'upgrade-pool': poolChange<UpgradePoolInput>(
      api,
      ({ region, cluster, pool }, { goal, atOnce }) => {
        const rollingPolicy = { maxParallelism: atOnce, pausePolicy: 'NotPause' }
        const request = new UpgradeClusterNodepoolRequest({
          kubernetesVersion: goal.version,
          useReplace: false,
          rollingPolicy,
        })
        return api.ack(region, 'UpgradeClusterNodepool', (client) =>
          client.upgradeClusterNodepool(cluster, pool, request),
        )
      },
      async ({ cluster, pool }, { goal }, isBusy) =>
        isBusy || versionOf(await getPool(api, cluster, pool)) === goal.version,
    ),
    'remove-nodes': poolChange<RemoveNodesInput>(
      api,
      async (where, { instances }) => {
        const instanceIds = await members(where, instances)
        if (instanceIds.length === 0) return {}
        const request = new RemoveNodePoolNodesRequest({ instanceIds, drainNode: true, releaseNode: true })
        return api.ack(where.region, 'RemoveNodePoolNodes', (client) =>
          client.removeNodePoolNodes(where.cluster, where.pool, request),
        )
      },
      async (where, { instances }) => (await members(where, instances)).length === 0,
    ),
    'delete-pool': deletePool(api),
  }
}
