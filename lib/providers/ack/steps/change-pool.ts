import {
  AttachInstancesToNodePoolRequest,
  DeleteClusterNodepoolRequest,
  ModifyClusterNodePoolRequest,
  ModifyNodePoolNodeConfigRequest,
  RemoveNodePoolNodesRequest,
  UpgradeClusterNodepoolRequest,
} from '@alicloud/cs20151215'
import { CloudError, orNull } from '@/lib/core/cloud-error'
import { diffSpecs, touches } from '@/lib/core/diff'
import type { JsonObject, Spec } from '@/lib/core/json'
import type { Part } from '@/lib/core/observation'
import { shapeOf } from '@/lib/core/shape'
import { defineStep, type Step, type StepContext, type StepResult } from '@/lib/core/step'
import type { Api } from '../api/client'
import { getCluster, regionOf } from '../api/clusters'
import { decrypt } from '../api/kms'
import { getPool, listNodes, versionOf } from '../api/pools'
import { type AcceptedWrite, acceptedWrite } from '../api/replies'
import { findTask, hasFailed, isUnfinished, latestTask, taskFailure, waitOnTask } from '../api/tasks'
import { inspectMachines } from '../observe/attachable'
import { poolFields } from '../specs/pool-fields'
import { poolSpecOf } from '../wire/pool'
import { type PoolBody, withHiddenEntries } from '../wire/unmodelled'
import { type IdReference, resolveId } from './id-reference'
import { type EncryptedPassword, withPassword } from './password'
import { inProgress, type PoolGoal, type PoolHandle, pollPool } from './poll-pool'

type Target = { cluster: string; pool: IdReference; goal: PoolGoal }
/** `paths` are those of `after` that the request sets. */
type Settings = PoolBody & { after: Spec; paths: string[] }
export type ModifyPoolInput = Target & Settings & EncryptedPassword
export type ConfigureNodesInput = Target & Settings & { atOnce: number }
export type UpgradePoolInput = Target & { atOnce: number; request?: JsonObject; pace?: JsonObject }
export type RemoveNodesInput = Target & { instances: string[]; keepsMachines?: boolean; skipsDrain?: boolean }
export type AttachNodesInput = Target &
  EncryptedPassword & { instances: string[]; formatDisk: boolean; keepInstanceName: boolean; password?: string }
export type DeletePoolInput = { cluster: string; pool: string; prepaid: Part[] }

type PoolAddress = { region: string; cluster: string; pool: string }

function poolChange<Input extends Target>(
  api: Api,
  send: (where: PoolAddress, input: Input) => Promise<AcceptedWrite>,
  /** Whether the pool shows the write. `isBusy`: a task is at work on it. */
  isApplied: (where: PoolAddress, input: Input, isBusy: boolean) => Promise<boolean>,
): Step {
  const locate = async (context: StepContext<Input>): Promise<PoolAddress> => ({
    region: await regionOf(api, context.input.cluster),
    cluster: context.input.cluster,
    pool: resolveId(context, context.input.pool),
  })
  return defineStep<Input, PoolHandle>({
    resendable: true,
    async start(context) {
      const where = await locate(context)
      const { taskId, requestId } = await send(where, context.input)
      return inProgress({ cluster: where.cluster, pool: where.pool, task: taskId }, requestId)
    },
    poll: (context, handle) => pollPool(api, context, handle),
    async recover(context) {
      const where = await locate(context)
      const task = await latestTask(api, where.cluster, where.pool)
      // Each of these writes sets absolute values, so the way to mend a failed one is to send it again.
      if (hasFailed(task) || !(await isApplied(where, context.input, isUnfinished(task)))) return { state: 'absent' }
      return inProgress({ cluster: where.cluster, pool: where.pool, task: task?.taskId })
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
      const send = (region: string): Promise<AcceptedWrite> =>
        api.ack(region, 'DeleteClusterNodepool', acceptedWrite, (client) =>
          client.deleteClusterNodepool(cluster, pool, request),
        )
      const reply = await orNull(regionOf(api, cluster).then(send))
      return reply ? inProgress({ cluster, pool, task: reply.taskId }, reply.requestId) : gone(input)
    },
    async poll(context, handle) {
      const pool = await orNull(getPool(api, handle.cluster, handle.pool))
      if (!pool) return gone(context.input)
      const task = await findTask(api, handle.cluster, handle.task)
      if (hasFailed(task)) throw taskFailure(task)
      const waitingFor = waitOnTask(task, context, `The pool is ${pool.status?.state}.`)
      return { state: 'running', handle, waitingFor }
    },
    async recover({ input }) {
      const { cluster, pool } = input
      const found = await orNull(getPool(api, cluster, pool))
      if (!found) return gone(input)
      if (found.status?.state !== 'deleting') return { state: 'absent' }
      return inProgress({ cluster, pool, task: (await latestTask(api, cluster, pool))?.taskId })
    },
  })
}

export function poolSteps(api: Api): Record<string, Step> {
  const members = async ({ cluster, pool }: PoolAddress, instances: string[]): Promise<string[]> =>
    (await listNodes(api, cluster, pool))
      .filter((node) => instances.includes(node.instanceId ?? '') && node.state !== 'removing')
      .map((node) => node.instanceId ?? '')

  /** A secret never reads back, so a request that sets or clears one is always sent again. */
  async function showsSettings({ cluster, pool }: PoolAddress, { after, paths }: Settings): Promise<boolean> {
    const present = poolSpecOf(cluster, await getPool(api, cluster, pool))
    const hasScript = paths.some((path) => path.endsWith('user_data'))
    return !hasScript && !touches(diffSpecs(shapeOf(poolFields), present, after), ...paths)
  }

  return {
    'modify-pool': poolChange<ModifyPoolInput>(
      api,
      async ({ region, cluster, pool }, input) => {
        const hasHiddenEntries = input.paths.some((path) => /^(labels|tags|data_disks|management)\b/.test(path))
        const body = hasHiddenEntries ? withHiddenEntries(input, await getPool(api, cluster, pool)) : input.request
        const request = new ModifyClusterNodePoolRequest(await withPassword(api, region, body, input))
        return api.ack(region, 'ModifyClusterNodePool', acceptedWrite, (client) =>
          client.modifyClusterNodePool(cluster, pool, request),
        )
      },
      showsSettings,
    ),
    'configure-nodes': poolChange<ConfigureNodesInput>(
      api,
      ({ region, cluster, pool }, { request: given, atOnce }) => {
        const request = new ModifyNodePoolNodeConfigRequest({ ...given, rollingPolicy: { maxParallelism: atOnce } })
        return api.ack(region, 'ModifyNodePoolNodeConfig', acceptedWrite, (client) =>
          client.modifyNodePoolNodeConfig(cluster, pool, request),
        )
      },
      showsSettings,
    ),
    'upgrade-pool': poolChange<UpgradePoolInput>(
      api,
      ({ region, cluster, pool }, { goal, atOnce, request: given, pace }) => {
        const rollingPolicy = { maxParallelism: atOnce, pausePolicy: 'NotPause', ...pace }
        const request = new UpgradeClusterNodepoolRequest({
          kubernetesVersion: goal.version,
          useReplace: false,
          ...given,
          rollingPolicy,
        })
        return api.ack(region, 'UpgradeClusterNodepool', acceptedWrite, (client) =>
          client.upgradeClusterNodepool(cluster, pool, request),
        )
      },
      async ({ cluster, pool: poolId }, { goal, request }, isBusy) => {
        if (isBusy) return true
        const pool = await getPool(api, cluster, poolId)
        const targets = [
          [request?.kubernetesVersion ?? goal.version, versionOf(pool)],
          [request?.imageId, pool.scalingGroup?.imageId],
          [request?.runtimeType, pool.kubernetesConfig?.runtime],
          [request?.runtimeVersion, pool.kubernetesConfig?.runtimeVersion],
        ]
        return targets.every(([wanted, present]) => wanted === undefined || wanted === present)
      },
    ),
    'remove-nodes': poolChange<RemoveNodesInput>(
      api,
      async (where, { instances, keepsMachines, skipsDrain }) => {
        const instanceIds = await members(where, instances)
        if (instanceIds.length === 0) return {}
        const request = new RemoveNodePoolNodesRequest({
          instanceIds,
          drainNode: !skipsDrain,
          releaseNode: !keepsMachines,
        })
        return api.ack(where.region, 'RemoveNodePoolNodes', acceptedWrite, (client) =>
          client.removeNodePoolNodes(where.cluster, where.pool, request),
        )
      },
      async (where, { instances }) => (await members(where, instances)).length === 0,
    ),
    'attach-nodes': poolChange<AttachNodesInput>(
      api,
      async (where, { instances: wanted, formatDisk, keepInstanceName, password, encryptedPassword }) => {
        // Attaching installs a machine anew, so one that has joined is never sent again.
        const joined = await members(where, wanted)
        const instances = wanted.filter((id) => !joined.includes(id))
        if (instances.length === 0) return {}
        // No machine is part of the pool's spec before it joins, so a change to one does not make the plan stale.
        const { obstacles } = await inspectMachines(api, await getCluster(api, where.cluster), instances)
        if (obstacles.length > 0) throw new CloudError('conflict', obstacles.join(' '))
        const request = new AttachInstancesToNodePoolRequest({
          instances,
          formatDisk,
          keepInstanceName,
          password: encryptedPassword ? await decrypt(api, where.region, encryptedPassword) : password,
        })
        return api.ack(where.region, 'AttachInstancesToNodePool', acceptedWrite, (client) =>
          client.attachInstancesToNodePool(where.cluster, where.pool, request),
        )
      },
      async (where, { instances }, isBusy) => isBusy || (await members(where, instances)).length === instances.length,
    ),
    'delete-pool': deletePool(api),
  }
}
