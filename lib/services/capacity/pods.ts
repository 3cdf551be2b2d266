import { findCluster, kubernetesOf } from '@/lib/engine/kubernetes/access'
import { controllerOf, type PodObject, UNFINISHED_PODS } from '@/lib/kubernetes/pod-object'
import { FROM_CACHE, listPodsWhere } from '@/lib/kubernetes/pods'
import { requestsOf } from '@/lib/kubernetes/requests'
import { type Caller, roleOn } from '../caller'
import { ServiceError } from '../errors'
import { getNode } from '../nodes/get'
import { pageWithin } from '../paging'
import type { Page, ShortListQuery } from '../view-parts'
import type { PodView } from './views'

function viewPod(pod: PodObject): PodView {
  const { uid: id, namespace, name, creationTimestamp, deletionTimestamp } = pod.metadata
  const { cpu, memory, gpus } = requestsOf(pod)
  const owner = controllerOf(pod)
  return {
    ...{ id, namespace, name },
    status: deletionTimestamp ? 'Terminating' : (pod.status?.phase ?? 'Unknown'),
    ready: pod.status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True') ?? false,
    owner: owner ? `${owner.kind}/${owner.name}` : null,
    requests: { cpu, memory, gpus },
    createdAt: creationTimestamp ? new Date(creationTimestamp).toISOString() : null,
  }
}

/** Asks Kubernetes now, as pods are never stored. Those that request the most CPU come first. */
export async function listPods(caller: Caller, nodeId: string, query: ShortListQuery = {}): Promise<Page<PodView>> {
  const node = await getNode(caller, nodeId)
  const cluster = await findCluster(node.cluster?.id ?? null)
  const name = node.kubernetes?.name
  if (!cluster || !name || node.goneAt) throw new ServiceError('conflict', `Kubernetes has no Node for ${node.name}.`)
  if (!roleOn(caller, cluster.account.id))
    throw new ServiceError('forbidden', 'Its pods are shown to those who have a role on the account of its cluster.')
  const pods = await listPodsWhere(
    await kubernetesOf(cluster),
    `spec.nodeName=${name},${UNFINISHED_PODS}`,
    (page) => page.map(viewPod),
    FROM_CACHE,
  )
  pods.sort((a, b) => b.requests.cpu - a.requests.cpu || a.name.localeCompare(b.name))
  return pageWithin(pods, query, (pod) => pod)
}
