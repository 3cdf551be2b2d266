import type { ClusterSpec } from './cluster-fields'

/** The pool that a cluster's worker arguments describe. ACK's console gives its first pool the same name. */
export const WORKER_POOL = 'default-nodepool'

type Naming = Pick<ClusterSpec, 'k8s_name_prefix' | 'vswitch_name_prefix' | 'number_format'>

function numbered(prefix: string, position: number, format = '%02d'): string {
  const width = Number(/^%0(\d)d$/.exec(format)?.[1] ?? 0)
  return `${prefix}-${String(position).padStart(width, '0')}`
}

export function clusterCloudName(name: string, spec: Naming): string {
  return spec.k8s_name_prefix ? numbered(spec.k8s_name_prefix, 1, spec.number_format ?? undefined) : name
}

export function vswitchName(name: string, spec: Naming, index: number): string {
  return numbered(spec.vswitch_name_prefix ?? name, index + 1, spec.number_format)
}
