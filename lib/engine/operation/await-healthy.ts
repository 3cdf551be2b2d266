import { CloudError } from '@/lib/core/cloud-error'
import type { Connection } from '@/lib/core/driver'
import type { JsonObject } from '@/lib/core/json'
import { driverOf } from '@/lib/core/kind-driver'
import { absentReport, bestVerdict } from '@/lib/core/kubernetes'
import type { ObservedResource } from '@/lib/core/observation'
import type { Step, StepContext, StepResult } from '@/lib/core/step'
import { listNodeObjects, namedReport } from '@/lib/kubernetes/node-set'
import { kubernetesAt } from '../kubernetes/node-steps'

const DEADLINE_MS = 30 * 60_000

/** The gate's input names the cluster where the plan could reach it, and the nodes must then be Ready there. */
export async function healthOf(
  observed: ObservedResource | null,
  { clusterId }: JsonObject,
): Promise<{ healthyCount: number; reason: string | undefined }> {
  const find = typeof clusterId === 'string' && (await listNodeObjects(await kubernetesAt(clusterId)))
  const nodes = (observed?.nodes ?? []).map((node) =>
    bestVerdict(node, find ? (namedReport(find(node)) ?? absentReport('joining')) : null),
  )
  const ailing = nodes.find(
    (node) => node.health === 'unhealthy' || (node.healthSource === 'kubernetes' && node.reason),
  )
  const healthyCount = nodes.filter(({ health }) => health === 'healthy').length
  return { healthyCount, reason: observed?.reason ?? ailing?.reason ?? undefined }
}

/** The gate of a replacement: nothing happens to the old resource until every node of the new one is healthy. */
export function awaitHealthy(connection: Connection): Step {
  async function check({ input, ref, startedAt }: StepContext): Promise<StepResult> {
    const observed = await driverOf(connection, ref.kind).read(ref)
    const { healthyCount: done, reason } = await healthOf(observed, input)
    if (observed?.nodes && observed.phase === 'ready' && done >= observed.wantedNodes) return { state: 'done' }

    if (observed?.phase === 'failed' || Date.now() - startedAt > DEADLINE_MS) {
      throw new CloudError('failed', `${ref.cloudName} did not become healthy${reason ? `: ${reason}` : '.'}`)
    }
    const progress = { done, total: observed?.wantedNodes ?? 0, unit: 'nodes healthy' }
    return { state: 'running', handle: null, progress, waitingFor: reason }
  }
  return { start: check, poll: check, recover: check, resendable: true }
}
