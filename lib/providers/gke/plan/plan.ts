import { type DriverPlan, type PlanRequest, refusedPlan } from '@/lib/core/driver'
import { errorAt } from '@/lib/core/problem'
import type { Google } from '../api/google'
import type { ClusterSpec } from '../specs/cluster-schema'
import { CLUSTER_KIND } from '../specs/names'
import { planClusterDeletion, planClusterUpdate } from './cluster-change'
import { planClusterCreation } from './cluster-create'
import { planPoolCreation } from './pool-create'
import { planNodeVerb, planPoolDeletion } from './pool-removal'
import { planPoolUpdate } from './pool-update'

export async function plan(google: Google, request: PlanRequest): Promise<DriverPlan> {
  const { ref } = request
  const isCluster = ref.kind === CLUSTER_KIND
  switch (request.action) {
    case 'create':
      return isCluster
        ? planClusterCreation(google, ref.cloudName, request.after as ClusterSpec)
        : planPoolCreation(google, ref, request.after, request.predecessor)
    case 'update':
      return isCluster
        ? planClusterUpdate(google, request.observed, request.after as ClusterSpec, request.changes)
        : planPoolUpdate(google, request)
    case 'delete':
      return isCluster
        ? planClusterDeletion(google, request.observed, request.before as ClusterSpec)
        : planPoolDeletion(request.observed)
    case 'verb':
      return planNodeVerb(request.observed, request.verb, request.nodeIds)
    case 'clean-up':
      return refusedPlan(errorAt('', 'GKE leaves nothing behind for Nodeyard to remove.'))
  }
}
