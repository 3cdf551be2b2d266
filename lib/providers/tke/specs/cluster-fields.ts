import * as z from 'zod'
import { cidrFault, isPrivate, PRIVATE_RANGES } from '@/lib/core/cidr'
import { field, refuse, text } from '@/lib/core/field'
import type { Spec } from '@/lib/core/json'
import { idOf, tags } from './values'

const basics = { group: 'Cluster', effect: 'refused', filled: true } as const
const network = { group: 'Network', effect: 'refused' } as const
export const isVpcCni = (spec: Spec): boolean => spec.network_type === 'VPC-CNI'

const privateRange = z.string().superRefine((value, context) => {
  const fault =
    cidrFault(value) ?? (isPrivate(value) ? undefined : `Must lie inside one of ${PRIVATE_RANGES.join(', ')}.`)
  if (fault) refuse(context, '', fault)
})

/** TKE rounds any other number up, which would then read back as a change. */
function powerOfTwo(least: number, most: number): z.ZodNumber {
  const isPower = (value: number): boolean => Number.isInteger(Math.log2(value))
  return z.int().min(least).max(most).refine(isPower, 'Must be a power of two, such as 64 or 256.')
}

export const clusterFields = z.strictObject({
  cluster_version: field(text(/^\d+\.\d+\.\d+$/, 'Must be a full version, such as 1.32.2.').optional(), {
    ...basics,
    label: 'Kubernetes version',
    help: 'Upgrade a cluster in Tencent’s console, which checks it first.',
    placeholder: 'The newest',
    common: true,
    choices: { catalog: 'versions' },
  }),
  cluster_level: field(text(/^L\d+$/, 'Must be a level, such as L5 or L50.').optional(), {
    ...basics,
    effect: 'in-place',
    label: 'Level',
    help: 'The size of the control plane, named after the nodes that it can manage. It sets the hourly fee.',
    default: 'L5',
    common: true,
    choices: { catalog: 'cluster-levels' },
  }),
  auto_upgrade_cluster_level: field(z.boolean().optional(), {
    ...basics,
    effect: 'in-place',
    label: 'Raise the level automatically',
    help: 'Moves to a larger, dearer level when the cluster outgrows this one.',
    default: true,
  }),
  cluster_deploy_type: field(z.enum(['MANAGED_CLUSTER', 'INDEPENDENT_CLUSTER']).optional(), {
    ...basics,
    label: 'Control plane',
    help: 'Nodeyard creates managed clusters. It also lists those that run their own masters.',
    default: 'MANAGED_CLUSTER',
    fileOnly: true,
  }),
  cluster_os: field(z.string().max(128).optional(), {
    ...basics,
    label: 'Operating system',
    help: 'Installed on machines that join outside a node pool, and the default for pools.',
    default: 'tlinux3.1x86_64',
    choices: { catalog: 'images' },
  }),
  container_runtime: field(z.enum(['containerd', 'docker']).optional(), {
    ...basics,
    label: 'Container runtime',
    help: 'Kubernetes 1.24 and later run only on containerd.',
    default: 'containerd',
  }),
  cluster_desc: field(z.string().max(1000).optional(), {
    label: 'Description',
    help: 'Shown in Tencent’s console.',
    group: 'Cluster',
  }),
  project_id: field(z.int().min(0).optional(), {
    ...basics,
    effect: 'in-place',
    label: 'Project',
    help: 'The Tencent Cloud project that the cluster’s new resources belong to. 0 is the default project.',
    default: 0,
  }),
  vpc_id: field(idOf('vpc'), {
    ...network,
    label: 'VPC',
    help: 'The network that all its nodes will live in.',
    common: true,
    choices: { catalog: 'vpcs' },
  }),
  network_type: field(z.enum(['GR', 'VPC-CNI']).optional(), {
    ...network,
    label: 'Pod network',
    help: 'GR routes a range of the cluster’s own. VPC-CNI gives pods addresses from VPC subnets.',
    default: 'GR',
    filled: true,
  }),
  cluster_cidr: field(privateRange.optional(), {
    ...network,
    label: 'Pod and service range',
    help: 'Must overlap neither the VPC nor its other clusters.',
    placeholder: '172.20.0.0/16',
    common: true,
    when: (spec) => !isVpcCni(spec),
  }),
  service_cidr: field(privateRange.optional(), {
    ...network,
    label: 'Service range',
    help: 'Must overlap neither the VPC nor its other clusters.',
    when: isVpcCni,
  }),
  eni_subnet_ids: field(z.array(idOf('subnet')).optional(), {
    ...network,
    label: 'Pod subnets',
    help: 'Pods take their addresses from these.',
    unordered: true,
    when: isVpcCni,
    choices: { catalog: 'subnets', given: ['vpc_id'] },
  }),
  cluster_max_pod_num: field(powerOfTwo(16, 256).optional(), {
    ...network,
    label: 'Pods per node',
    help: 'Each node takes this many addresses from the range, so a higher number allows fewer nodes.',
    default: 64,
    filled: true,
  }),
  cluster_max_service_num: field(powerOfTwo(32, 32_768).optional(), {
    ...network,
    label: 'Services',
    help: 'This many addresses at the end of the range are kept for services.',
    default: 256,
    when: (spec) => !isVpcCni(spec),
  }),
  cluster_ipvs: field(z.boolean().optional(), {
    ...network,
    label: 'IPVS',
    help: 'Runs kube-proxy on IPVS in place of iptables.',
    default: true,
    filled: true,
  }),
  tags: field(tags.optional(), {
    label: 'Tags',
    help: 'Tencent Cloud tags on the cluster. Change them later in the tag console.',
    group: 'Lifecycle',
    effect: 'refused',
  }),
  deletion_protection: field(z.boolean().optional(), {
    label: 'Deletion protection',
    help: 'While it is on, nobody can delete the cluster, here or in Tencent’s console.',
    group: 'Lifecycle',
    default: true,
    common: true,
    filled: true,
  }),
})

export type ClusterSpec = z.infer<typeof clusterFields>
