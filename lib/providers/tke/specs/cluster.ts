import * as z from 'zod'
import { refuse } from '@/lib/core/field'
import { defineKind } from '@/lib/core/kind'
import type { TakenRange } from '@/lib/core/ranges'
import { count } from '@/lib/core/words'
import { type ClusterSpec, clusterFields, isVpcCni } from './cluster-fields'
import { nodeRoom, plannedRanges } from './cluster-ranges'
import { clusterFormats } from './formats'

function checkAcrossFields(spec: ClusterSpec, context: z.RefinementCtx): void {
  const forCni = ['service_cidr', 'eni_subnet_ids'] as const
  const [needed, barred] = isVpcCni(spec)
    ? [forCni, ['cluster_cidr', 'cluster_max_service_num'] as const]
    : [['cluster_cidr'] as const, forCni]
  const mode = spec.network_type ?? 'GR'
  for (const path of needed) if (spec[path] === undefined) refuse(context, path, `Required on a ${mode} network.`)
  for (const path of barred) if (spec[path] !== undefined) refuse(context, path, `A ${mode} network has no use for it.`)
  if (nodeRoom(spec) === 0) {
    refuse(context, 'cluster_cidr', 'Too small for the services and one node’s pods. Use a shorter prefix.')
  }
  if (spec.container_runtime === 'docker' && Number(spec.cluster_version?.split('.')[1] ?? Infinity) >= 24) {
    refuse(context, 'container_runtime', 'Kubernetes 1.24 and later need containerd.')
  }
}

export const clusterKind = defineKind<ClusterSpec>({
  id: 'tke-cluster',
  provider: 'tke',
  category: 'cluster',
  label: 'TKE cluster',
  help: 'A managed Kubernetes control plane. It starts with no nodes.',
  name: z.string().min(1).max(50),
  schema: clusterFields.superRefine(checkAcrossFields),
  formats: clusterFormats,
  groups: ['Cluster', 'Network', 'Lifecycle'],
  scopePaths: [],
  replacement: { refused: 'A cluster is never replaced. Create a new one and move the workloads.' },
  preview({ spec }) {
    const room = nodeRoom(spec)
    const limit = room === undefined ? '' : `, and addresses for ${count(room, 'node')}`
    return { summary: `A control plane with no nodes yet${limit}`, total: 0, nodes: [] }
  },
  unowned: (spec) => (spec.auto_upgrade_cluster_level ? ['cluster_level'] : []),
  ranges(spec, choices) {
    const taken = choices.vpc_id?.find((choice) => choice.value === spec.vpc_id)?.facts?.ranges
    return plannedRanges(spec, (taken ?? []) as TakenRange[])
  },
})
