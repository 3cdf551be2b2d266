import { database } from '@/db/client'
import { CloudError } from '@/lib/core/cloud-error'
import type { Connection } from '@/lib/core/driver'
import { defineStep, type Step, type StepContext, type StepResult } from '@/lib/core/step'
import { count, listWords } from '@/lib/core/words'
import type { Kubernetes } from '@/lib/kubernetes/client'
import { drainRound, type Remaining } from '@/lib/kubernetes/drain'
import { listNodeObjects, setCordon } from '@/lib/kubernetes/nodes'
import { enqueue } from '@/lib/store/jobs'
import { findCluster, kubernetesOf } from './access'

export const CORDON = 'nodeyard.cordon'
export const DRAIN = 'nodeyard.drain'

export type CordonInput = { clusterId: string; names: string[]; cordoned: boolean }
/** Without `names`, every node that the resource has. */
export type DrainInput = { clusterId: string; names?: string[] }
type DrainHandle = { names: string[]; pods: number }

export async function kubernetesAt(clusterId: string): Promise<Kubernetes> {
  const cluster = await findCluster(clusterId)
  if (!cluster) throw new CloudError('not-found', 'The cluster no longer exists.')
  return kubernetesOf(cluster)
}

/** Sending one of these again changes nothing, so there is never anything to look for. */
export const repeatable = { resendable: true, recover: async () => ({ state: 'absent' }) as const }

async function cordon({ input }: StepContext<CordonInput>): Promise<StepResult<null>> {
  const api = await kubernetesAt(input.clusterId)
  for (const name of input.names) await setCordon(api, name, input.cordoned)
  await enqueue(database(), 'kubernetes', input.clusterId)
  return { state: 'done' }
}

export const cordonStep = defineStep<CordonInput, null>({ ...repeatable, start: cordon, poll: cordon })

function describeWait(remaining: Remaining[]): string {
  const [held, ...others] = remaining.filter(({ obstacle }) => obstacle)
  if (!held)
    return `Waiting for ${listWords(
      remaining.map(({ pod }) => pod),
      'and',
      3,
    )} to stop.`
  const more = others.length > 0 ? ` ${count(others.length, 'other pod')} cannot be evicted either.` : ''
  return `${held.pod} cannot be evicted yet. ${held.obstacle?.replace(/\.$/, '')}.${more}`
}

export function drainStep(connection: Connection): Step {
  async function namesOf(api: Kubernetes, { input, ref }: StepContext<DrainInput>): Promise<string[]> {
    if (input.names) return input.names
    const [observed, find] = await Promise.all([connection.read(ref), listNodeObjects(api)])
    if (observed && !observed.nodes) throw new CloudError('busy', `The nodes of ${ref.cloudName} could not be read.`)
    return (observed?.nodes ?? []).flatMap((node) => find(node)?.name ?? [])
  }

  async function round(context: StepContext<DrainInput>, handle?: DrainHandle): Promise<StepResult<DrainHandle>> {
    const api = await kubernetesAt(context.input.clusterId)
    const names = handle?.names ?? (await namesOf(api, context))
    const remaining = await drainRound(api, names)
    if (!handle || remaining.length === 0) await enqueue(database(), 'kubernetes', context.input.clusterId)
    const pods = Math.max(handle?.pods ?? 0, remaining.length)
    if (remaining.length > 0) {
      const progress = { done: pods - remaining.length, total: pods, unit: 'pods evicted' }
      return { state: 'running', handle: { names, pods }, progress, waitingFor: describeWait(remaining) }
    }
    // An autoscaler answers evicted pods with new nodes, which may be in this very pool.
    const latest = handle ? await namesOf(api, context) : names
    if (latest.some((name) => !names.includes(name))) return { state: 'running', handle: { names: latest, pods } }
    return { state: 'done', note: pods > 0 ? `Evicted ${count(pods, 'pod')}.` : 'There was no pod to evict.' }
  }
  return defineStep<DrainInput, DrainHandle>({ ...repeatable, start: round, poll: round })
}
