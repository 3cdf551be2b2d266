import { CloudError, orNull } from '@/lib/core/cloud-error'
import type { Part } from '@/lib/core/observation'
import type { StepContext, StepResult } from '@/lib/core/step'
import type { Api } from '../api/client'
import { getPool, listNodes, type Pool, versionOf } from '../api/pools'
import { findTask, hasFailed, isUnfinished, taskFailure, waitOnTask } from '../api/tasks'

/** What the pool must look like for the step to be done. */
export type PoolGoal = {
  size?: { least: number; most: number }
  version?: string
  /** The ids of machines that must have joined it. */
  members?: string[]
  /** Machines that stay, as leftovers, if the step takes them out of the pool. */
  prepaid?: Part[]
}

export type PoolHandle = {
  cluster: string
  pool: string
  task?: string
  /** A scaling group keeps trying after its task has failed, so a failed task is ignored if the pool now has its size. */
  mayHaveHealed?: boolean
}

export function inProgress(handle: PoolHandle, requestId?: string): StepResult<PoolHandle> {
  return { state: 'running', handle, requestId }
}

function meetsGoal({ size, version }: PoolGoal, pool: Pool): boolean {
  const { totalNodes = 0, initialNodes = 0, removingNodes = 0 } = pool.status ?? {}
  const hasSize = !size || (totalNodes >= size.least && totalNodes <= size.most && initialNodes + removingNodes === 0)
  return hasSize && (!version || (versionOf(pool) ?? version) === version)
}

async function leftBehind(api: Api, { cluster, pool }: PoolHandle, prepaid: Part[] = []): Promise<Part[] | undefined> {
  if (prepaid.length === 0) return undefined
  const members = new Set((await listNodes(api, cluster, pool)).map((node) => node.instanceId))
  return prepaid.filter((part) => !members.has(part.cloudId))
}

async function hasMembers(api: Api, { cluster, pool }: PoolHandle, members: string[] = []): Promise<boolean> {
  if (members.length === 0) return true
  const nodes = (await listNodes(api, cluster, pool)).filter(({ instanceId = '' }) => members.includes(instanceId))
  const failed = nodes.find(({ state }) => state === 'failed')
  if (!failed) return nodes.length === members.length && nodes.every(({ state }) => state !== 'initial')
  const message = `${failed.instanceId} failed to join. Remove that node, and attach it again. ${failed.errorMessage ?? ''}`
  throw new CloudError('failed', message.trim())
}

/** Done when the task has ended, the pool is active and it meets the goal. ACK can report any one of these early. */
export async function pollPool(
  api: Api,
  context: StepContext<{ goal: PoolGoal }>,
  handle: PoolHandle,
): Promise<StepResult<PoolHandle>> {
  const { goal } = context.input
  const task = await findTask(api, handle.cluster, handle.task)
  const pool = await orNull(getPool(api, handle.cluster, handle.pool))
  if (!pool) throw new CloudError('failed', 'The node pool has been deleted meanwhile.')
  const { state, healthyNodes = 0, failedNodes = 0 } = pool.status ?? {}
  const isMet = meetsGoal(goal, pool)
  const hasHealed = handle.mayHaveHealed && isMet && failedNodes === 0
  if (hasFailed(task) && !hasHealed && !(handle.mayHaveHealed && state === 'scaling')) throw taskFailure(task)
  if (!isUnfinished(task) && state === 'active' && isMet && (await hasMembers(api, handle, goal.members)))
    return { state: 'done', left: await leftBehind(api, handle, goal.prepaid) }

  const waitingFor = waitOnTask(
    task,
    context,
    `The pool is ${state}${task?.currentStage ? `, at ${task.currentStage}` : ''}.`,
  )
  const total = goal.size?.least ?? 0
  const progress = total > healthyNodes ? { done: healthyNodes, total, unit: 'nodes ready' } : undefined
  return { state: 'running', handle, waitingFor, progress }
}
