import { type Amounts, addAmounts, noAmounts } from '@/lib/core/capacity'
import { intern } from '@/lib/core/intern'
import type { PendingPod } from '@/lib/core/scheduling/pending'
import { demandOf } from './demand'
import type { Collection, Source } from './follow'
import { brief } from './nodes'
import { belongsToNode, type PodObject, UNFINISHED_PODS } from './pod-object'
import { requestsOf } from './requests'

export const PODS: Source = { noun: 'pods', path: '/api/v1/pods', query: { fieldSelector: UNFINISHED_PODS } }

export interface NodeLoad {
  node: string
  requested: Amounts
  /** The share of the pods that belong to the node, which a new node of its pool would have too. */
  resident: Amounts
}

/** A cluster's pods, each reduced to a few numbers as it arrives. */
export interface PodTally extends Collection<PodObject> {
  /** By node name. A node without pods has no entry. */
  loads: Map<string, NodeLoad>
  /** By uid. */
  pending: Map<string, PendingPod>
}

/** Pods of one workload share their `claim`, and those of one node their `load`. */
type Booking = { load: NodeLoad; claim: Amounts & { isResident: boolean } }

function pendingOf(pod: PodObject): PendingPod | undefined {
  const { namespace, name, creationTimestamp = '', deletionTimestamp } = pod.metadata
  const verdict = pod.status?.conditions?.find(({ type }) => type === 'PodScheduled')
  if (deletionTimestamp || verdict?.status !== 'False' || verdict.reason !== 'Unschedulable') return undefined
  return {
    name: `${namespace}/${name}`,
    since: new Date(verdict.lastTransitionTime ?? creationTimestamp).toISOString(),
    message: brief(verdict.message?.replace(/ (no new claims to deallocate, )?preemption: .*/s, ''), 1000) ?? '',
    demand: demandOf(pod),
  }
}

export function newPodTally(): PodTally {
  const bookings = new Map<string, Booking>()
  const loads: PodTally['loads'] = new Map()
  const pending: PodTally['pending'] = new Map()

  function book({ load, claim }: Booking, sign: 1 | -1): void {
    addAmounts(load.requested, claim, sign)
    if (claim.isResident) addAmounts(load.resident, claim, sign)
    if (load.requested.pods > 0) loads.set(load.node, load)
    else loads.delete(load.node)
  }

  function remove({ metadata: { uid } }: PodObject): boolean {
    const booking = bookings.get(uid)
    if (booking) book(booking, -1)
    return bookings.delete(uid) || pending.delete(uid)
  }

  function put(pod: PodObject): boolean {
    const { uid } = pod.metadata
    const [booked, waited] = [bookings.get(uid), pending.get(uid)]
    remove(pod)
    const node = pod.spec.nodeName
    if (node) {
      const { cpu, memory, pods, gpus } = requestsOf(pod)
      const booking = {
        load: loads.get(node) ?? { node, requested: noAmounts(), resident: noAmounts() },
        claim: intern({ cpu, memory, pods, gpus, isResident: belongsToNode(pod) }),
      }
      bookings.set(uid, booking)
      book(booking, 1)
      return booked?.load.node !== node || JSON.stringify(booked.claim) !== JSON.stringify(booking.claim)
    }
    const waiting = pendingOf(pod)
    if (waiting) pending.set(uid, waiting)
    return booked !== undefined || JSON.stringify(waited) !== JSON.stringify(waiting)
  }

  return { loads, pending, put, remove }
}
