import pMap from 'p-map'
import { CloudError } from '@/lib/core/cloud-error'
import { listWords } from '@/lib/core/words'
import { type Kubernetes, refusalOf } from './client'
import { brief, setCordon } from './nodes'
import { CALLS_AT_ONCE, listMovablePods, listUnreleasedPods, type Pod } from './pods'

const EVICT = 'evict pods'

type Status = { message?: string; details?: { causes?: { reason?: string; message?: string }[] } }

/** A pod that is still on a node. `obstacle` says why it could not be evicted. */
export type RemainingPod = { pod: Pod; obstacle?: string }

/** By node, the uid of each pod that was there once it was cordoned, and has yet to leave. */
export type AwaitedPods = Record<string, string[]>

async function evict(api: Kubernetes, pod: Pod): Promise<RemainingPod[]> {
  const { name, namespace, uid } = pod
  if (pod.stopsAt) return [{ pod }]
  const { status, body } = await api<Status>({
    action: EVICT,
    method: 'POST',
    path: `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods/${encodeURIComponent(name)}/eviction`,
    // The uid spares a pod of the same name that has since started elsewhere.
    body: {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: { name, namespace },
      deleteOptions: { preconditions: { uid } },
    },
    expected: [403, 404, 409, 429, 500],
  })
  const cause = (wanted: string) => body.details?.causes?.find(({ reason }) => reason === wanted)
  if (status === 404) return []
  // A namespace that is being deleted takes no new object, an eviction included, and removes its pods itself.
  if (status === 403 && cause('NamespaceTerminating'))
    return [{ pod, obstacle: 'Its namespace is being deleted, and the pod will go with it' }]
  if (status === 403) throw refusalOf(EVICT, status)
  if (status < 429) return [{ pod }]
  return [
    { pod, obstacle: brief(cause('DisruptionBudget')?.message ?? body.message) ?? `Kubernetes answered ${status}` },
  ]
}

function refuseUnconfirmedLoss(pods: Pod[], losablePods: string[]): void {
  const bare = pods.filter((pod) => !pod.hasController && !pod.stopsAt && !losablePods.includes(pod.fullName))
  if (bare.length === 0) return
  const names = listWords(bare.map(({ fullName }) => fullName))
  throw new CloudError(
    'failed',
    `No controller would bring back ${names}, and the review did not say so. Move or delete what is named and retry, or plan this again to confirm the loss.`,
  )
}

/**
 * One round of a drain. All the nodes are cordoned first, so that no pod moves from one of them to another. As with
 * kubectl, only the pods that were on a node once it was cordoned count: one that tolerates the cordon may well come back.
 */
export async function drainRound(
  api: Kubernetes,
  names: string[],
  awaited: AwaitedPods,
  losablePods: string[],
): Promise<{ awaited: AwaitedPods; remaining: RemainingPod[] }> {
  const cordons = await pMap(names, (name) => setCordon(api, name, true), { concurrency: CALLS_AT_ONCE })
  const nodes = new Map(cordons.flatMap((cordon) => (cordon ? [[cordon.name, cordon] as const] : [])))
  // Someone may have lifted our cordon, and whatever has arrived since must then leave too.
  const uidsOn = (name: string): string[] | undefined =>
    nodes.get(name)?.wasChanged || !Object.hasOwn(awaited, name) ? undefined : awaited[name]
  // A dead kubelet never confirms that a pod has stopped.
  const isAsGoodAsGone = ({ node, stopsAt = '' }: Pod): boolean =>
    !nodes.get(node)?.isReady && Date.parse(stopsAt) < Date.now()

  const unfinished = [...nodes.keys()].filter((name) => uidsOn(name)?.length !== 0)
  const pods = (await listMovablePods(api, unfinished)).filter(
    (pod) => (uidsOn(pod.node)?.includes(pod.uid) ?? true) && !isAsGoodAsGone(pod),
  )
  refuseUnconfirmedLoss(pods, losablePods)
  const evicted = (await pMap(pods, (pod) => evict(api, pod), { concurrency: CALLS_AT_ONCE })).flat()
  const unreleased = evicted.length > 0 ? [] : await listUnreleasedPods(api, [...nodes.keys()])
  const remaining = [...evicted, ...unreleased.filter((pod) => !isAsGoodAsGone(pod)).map((pod) => ({ pod }))]
  const next = new Map(names.map((name): [string, string[]] => [name, []]))
  for (const { pod } of remaining) next.get(pod.node)?.push(pod.uid)
  return { awaited: Object.fromEntries(next), remaining }
}
