import pMap from 'p-map'
import type { Demand } from '@/lib/core/scheduling/placement'
import { type Kubernetes, pagesOf } from './client'
import { demandOf } from './demand'
import { belongsToNode, controllerOf, FINISHED_PODS, type PodObject, UNFINISHED_PODS } from './pod-object'

export const CALLS_AT_ONCE = 8

/** For more nodes than this, one list of the cluster's pods is quicker than a list for each. */
const MAX_LISTED_APART = 40

/** A list of one node's pods that takes longer has scanned them all, and a few such scans cost more than one whole list. */
const SCAN_MS = 500
const MAX_SCANS = 2

/** What a drain needs to know of a pod. */
export interface Pod {
  /** As `namespace/name`. */
  fullName: string
  name: string
  namespace: string
  uid: string
  node: string
  labels: Record<string, string>
  hasController: boolean
  hasEmptyDir: boolean
  demand: Demand
  /** When its grace period ends, once it has been told to stop. */
  stopsAt?: string
}

function podOf(pod: PodObject): Pod {
  const { name, namespace, uid, labels = {}, deletionTimestamp } = pod.metadata
  return {
    fullName: `${namespace}/${name}`,
    name,
    namespace,
    uid,
    node: pod.spec.nodeName ?? '',
    labels,
    hasController: controllerOf(pod) !== undefined,
    hasEmptyDir: (pod.spec.volumes ?? []).some(({ emptyDir }) => emptyDir !== undefined),
    demand: demandOf(pod),
    stopsAt: deletionTimestamp,
  }
}

/**
 * Answered from the server's cache, which has an index by node and may lag by a moment.
 * https://kubernetes.io/docs/reference/using-api/api-concepts/#semantics-for-get-and-list
 */
export const FROM_CACHE = { resourceVersion: '0' }

/** The pods that match a field selector. Only what `keep` answers of each page is held. */
export async function listPodsWhere<Kept>(
  api: Kubernetes,
  fieldSelector: string,
  keep: (pods: PodObject[]) => Kept[],
  query: Record<string, string> = {},
): Promise<Kept[]> {
  const kept: Kept[] = []
  const call = { action: 'list pods', path: '/api/v1/pods', query: { ...query, fieldSelector } }
  for await (const { items } of pagesOf<{ items: PodObject[] }>(api, call)) kept.push(...keep(items))
  return kept
}

/** The pods that must leave these nodes: all that have not finished, but for static pods and those of DaemonSets. */
export const listMovablePods = (api: Kubernetes, nodes: string[], query?: typeof FROM_CACHE): Promise<Pod[]> =>
  listOnNodes(api, nodes, { phases: UNFINISHED_PODS, query })

/** A pod that was told to stop shows as finished before its volumes are unmounted. The kubelet then ends its grace period. */
export const listUnreleasedPods = (api: Kubernetes, nodes: string[]): Promise<Pod[]> =>
  listOnNodes(api, nodes, {
    phases: FINISHED_PODS,
    isWanted: ({ metadata }) => Boolean(metadata.deletionGracePeriodSeconds),
  })

interface Choice {
  phases: string
  isWanted?(pod: PodObject): boolean
  query?: typeof FROM_CACHE
}

async function listOnNodes(
  api: Kubernetes,
  nodes: string[],
  { phases, isWanted = () => true, query }: Choice,
): Promise<Pod[]> {
  const wanted = new Set(nodes)
  const keep = (pods: PodObject[]): Pod[] =>
    pods.filter((pod) => wanted.has(pod.spec.nodeName ?? '') && isWanted(pod) && !belongsToNode(pod)).map(podOf)
  const listOn = (node: string): Promise<Pod[]> => listPodsWhere(api, `spec.nodeName=${node},${phases}`, keep, query)
  const listAll = (): Promise<Pod[]> => listPodsWhere(api, `spec.nodeName!=,${phases}`, keep)
  const [first, ...others] = nodes
  if (first === undefined) return []
  if (nodes.length > MAX_LISTED_APART) return listAll()
  const began = performance.now()
  const onFirst = await listOn(first)
  // On an older API server or etcd, an up-to-date list of one node's pods reads every pod of the cluster.
  if (others.length > MAX_SCANS && performance.now() - began > SCAN_MS) return listAll()
  return [onFirst, ...(await pMap(others, listOn, { concurrency: CALLS_AT_ONCE }))].flat()
}
