import { CreateClusterNodePoolRequest } from '@alicloud/cs20151215'
import { CloudError } from '@/lib/core/cloud-error'
import { type JsonObject, valueAt, withValueAt } from '@/lib/core/json'
import { defineStep, type Step, type StepContext, type StepResult } from '@/lib/core/step'
import type { Api } from '../api/client'
import { regionOf, TAGS, tagOf } from '../api/clusters'
import { findPoolNamed, getPool } from '../api/pools'
import { latestTask } from '../api/tasks'
import { entriesOf } from '../pool-mapping'
import { following, followPool, type Goal, type PoolHandle } from './follow-pool'
import { type Link, linked } from './inputs'
import { inheriting } from './unmodelled'

export type CreatePoolInput = {
  cluster: Link
  name: string
  vswitches: Link[]
  request: JsonObject
  goal: Goal
  /** The id of the pool that this one replaces. */
  predecessor?: string
}

type Context = StepContext<CreatePoolInput>

export function createPool(api: Api): Step {
  /** As a cluster's last step, the pool is not the operation's own resource. */
  function created({ ref }: Context, handle: PoolHandle, requestId?: string): StepResult<PoolHandle> {
    const cloudId = ref.kind === 'ack-node-pool' ? handle.pool : undefined
    return { ...following(handle, requestId), cloudId, outputs: { pool: handle.pool } }
  }

  async function resume(context: Context): Promise<StepResult<PoolHandle> | undefined> {
    const cluster = linked(context, context.input.cluster)
    const found = await findPoolNamed(api, cluster, context.input.name)
    if (!found) return undefined
    if (tagOf(found.scalingGroup?.tags, TAGS.operation) !== context.operationId) {
      throw new CloudError('conflict', `Someone else has created a node pool named ${context.input.name} meanwhile.`)
    }
    const pool = found.nodepoolInfo.nodepoolId
    return created(context, {
      cluster,
      pool,
      task: (await latestTask(api, cluster, pool))?.taskId,
      mayHaveHealed: true,
    })
  }

  async function create(context: Context): Promise<StepResult<PoolHandle>> {
    const { name, vswitches, predecessor, request: given } = context.input
    const cluster = linked(context, context.input.cluster)
    const base = predecessor ? inheriting(given, await getPool(api, cluster, predecessor)) : given
    const filled = {
      'nodepoolInfo.name': name,
      'scalingGroup.vswitchIds': vswitches.map((link) => linked(context, link)),
      'scalingGroup.tags': [
        ...entriesOf(valueAt(base, 'scalingGroup.tags')),
        { key: TAGS.operation, value: context.operationId },
      ],
    }
    const request = new CreateClusterNodePoolRequest(
      Object.entries(filled).reduce((body, [path, value]) => withValueAt(body, path, value), base),
    )
    const reply = await api.ack(await regionOf(api, cluster), 'CreateClusterNodePool', (client) =>
      client.createClusterNodePool(cluster, request),
    )
    return created(context, { cluster, pool: reply.nodepoolId ?? '', task: reply.taskId }, reply.requestId)
  }

  return defineStep<CreatePoolInput, PoolHandle>({
    resendable: true,
    start: async (context) => (await resume(context)) ?? create(context),
    poll: (context, handle) => followPool(api, context, handle),
    recover: async (context) => (await resume(context)) ?? { state: 'absent' },
  })
}
