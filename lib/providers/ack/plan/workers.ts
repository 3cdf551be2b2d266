import type { Problem } from '@/lib/core/problem'
import { WORKER_PATHS } from '../observe/cluster'
import type { ClusterSpec } from '../specs/cluster-fields'
import type { PoolSpec } from '../specs/pool-fields'

const PAIRS = Object.entries(WORKER_PATHS) as [keyof typeof WORKER_PATHS, string][]

/** A pool's spec with a cluster's worker arguments laid over it. */
export function workerSpec(cluster: ClusterSpec, pool: PoolSpec): PoolSpec {
  return { ...pool, ...Object.fromEntries(PAIRS.map(([path, poolPath]) => [poolPath, cluster[path]])) }
}

/** A problem of the worker pool, at the cluster's argument. The rest of its template follows from the types. */
export function atWorkerPath(problem: Problem): Problem {
  return { ...problem, path: PAIRS.find(([, poolPath]) => poolPath === problem.path)?.[0] ?? 'worker_instance_types' }
}
