import { mapLimited } from '@/lib/core/concurrency'
import { type Kubernetes, pagesOf } from './client'
import { brief, setCordon, UNFINISHED_PODS } from './nodes'

const AT_ONCE = 4

interface Pod {
  metadata: {
    name: string
    namespace: string
    uid: string
    deletionTimestamp?: string
    annotations?: Record<string, string>
    ownerReferences?: { kind: string; controller?: boolean }[]
  }
}

type Status = { message?: string; details?: { causes?: { reason?: string; message?: string }[] } }

/** A pod that is still on a node. `obstacle` says why it could not be evicted. */
export type Remaining = { pod: string; obstacle?: string }

const belongsToNode = ({ metadata }: Pod): boolean =>
  metadata.annotations?.['kubernetes.io/config.mirror'] !== undefined ||
  (metadata.ownerReferences ?? []).some(({ kind, controller }) => controller && kind === 'DaemonSet')

const isOverdue = ({ metadata }: Pod): boolean => Date.parse(metadata.deletionTimestamp ?? '') < Date.now()

async function evict(api: Kubernetes, { metadata }: Pod): Promise<Remaining[]> {
  const { name, namespace, uid } = metadata
  const pod = `${namespace}/${name}`
  if (metadata.deletionTimestamp) return [{ pod }]
  const { status, body } = await api<Status>({
    action: 'evict pods',
    method: 'POST',
    path: `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods/${encodeURIComponent(name)}/eviction`,
    // The uid spares a pod of the same name that has since started elsewhere.
    body: {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: { name, namespace },
      deleteOptions: { preconditions: { uid } },
    },
    expected: [404, 409, 429, 500],
  })
  if (status === 404) return []
  if (status < 429) return [{ pod }]
  const budget = body.details?.causes?.find(({ reason }) => reason === 'DisruptionBudget')
  return [{ pod, obstacle: brief(budget?.message ?? body.message) ?? `Kubernetes answered ${status}` }]
}

async function podsToMove(api: Kubernetes, node: string, isReady: boolean): Promise<Pod[]> {
  const pods: Pod[] = []
  const query = { fieldSelector: `spec.nodeName=${node},${UNFINISHED_PODS}` }
  for await (const { items } of pagesOf<{ items: Pod[] }>(api, { action: 'list pods', path: '/api/v1/pods', query }))
    pods.push(...items)
  // A dead kubelet never confirms that a pod has stopped.
  return pods.filter((pod) => !belongsToNode(pod) && (isReady || !isOverdue(pod)))
}

/** One round of a drain. All the nodes are cordoned first, so that no pod moves from one of them to another. */
export async function drainRound(api: Kubernetes, names: string[]): Promise<Remaining[]> {
  const reports = await mapLimited(names, AT_ONCE, (name) => setCordon(api, name, true))
  const pods = await mapLimited(reports, AT_ONCE, async (report) =>
    report?.name ? podsToMove(api, report.name, report.readiness === 'ready') : [],
  )
  return (await mapLimited(pods.flat(), AT_ONCE, (pod) => evict(api, pod))).flat()
}
