import { info, those, warning } from '@/lib/core/consequences'
import { type DeleteRequest, type DriverPlan, type PlanRequest, refusedPlan } from '@/lib/core/kind-driver'
import { errorAt } from '@/lib/core/problem'
import { listWords } from '@/lib/core/words'
import type { Api } from '../api/client'
import { fetchNodesWithMachines } from '../api/nodes'
import { fetchPools } from '../api/pools'
import { isNative } from '../observe/pool'
import type { ClusterSpec } from '../specs/cluster-fields'
import type { InstanceSpec } from '../specs/instance-fields'
import type { PoolSpec } from '../specs/pool-fields'
import { cleanUpRefusal, NATIVE_MACHINE } from '../steps/leftovers'
import {
  describeLeftovers,
  isPrepaidNode,
  lossesOf,
  protectionProblems,
  removalBatches,
  removedMachines,
} from './removed-machines'

const PROTECTED = 'Deletion protection is on. Turn it off first, in a change of its own.'

export async function planInstanceDeletion(
  api: Api,
  { ref, observed }: DeleteRequest<InstanceSpec>,
): Promise<DriverPlan> {
  const members = await fetchNodesWithMachines(api, ref.scope, { ids: [observed.cloudId] })
  return {
    problems: protectionProblems(members),
    steps: removalBatches(members, false, null).map(({ step }) => step),
    effects: { nodes: lossesOf(members, 'change') },
    remarks: describeLeftovers(members),
    nodesAfter: 0,
  }
}

export async function planPoolDeletion(
  api: Api,
  { ref, observed, before }: DeleteRequest<PoolSpec>,
): Promise<DriverPlan> {
  if (before.deletion_protection) return refusedPlan(errorAt('deletion_protection', PROTECTED))
  if (before.delete_keep_instance && isNative(observed))
    return refusedPlan(
      errorAt(
        'delete_keep_instance',
        'TKE cannot keep the machines of a native pool that is deleted. Turn this off first.',
      ),
    )
  const members = await fetchNodesWithMachines(api, ref.scope, { poolId: observed.cloudId })
  const destroy = !before.delete_keep_instance && (members.length === 0 || !members.every(isPrepaidNode))
  return {
    problems: destroy ? protectionProblems(members) : [],
    steps: [
      {
        type: 'delete-pool',
        title: `Delete node pool ${ref.cloudName}`,
        input: { ...removedMachines(members, destroy), native: isNative(observed) },
      },
    ],
    effects: { nodes: lossesOf(members, 'change', destroy) },
    remarks: describeLeftovers(members, destroy),
    nodesAfter: 0,
  }
}

export async function planClusterDeletion(
  api: Api,
  { ref, observed, before }: DeleteRequest<ClusterSpec>,
): Promise<DriverPlan> {
  if (before.deletion_protection) return refusedPlan(errorAt('deletion_protection', PROTECTED))
  const withMasters = before.cluster_deploy_type === 'INDEPENDENT_CLUSTER'
  const [pools, members] = await Promise.all([
    fetchPools(api, observed.cloudId),
    fetchNodesWithMachines(api, observed.cloudId, { withMasters }),
  ])
  const protectedOnes = pools.filter((pool) => (pool.normal ?? pool.native).DeletionProtection).map(({ name }) => name)
  if (protectedOnes.length > 0)
    return refusedPlan(
      errorAt('', `Deletion protection is on for the pool ${listWords(protectedOnes)}. Turn it off first.`),
    )
  return {
    problems: protectionProblems(members),
    steps: [
      { type: 'delete-cluster', title: `Delete cluster ${ref.cloudName}`, input: removedMachines(members, true) },
    ],
    effects: {
      nodes: lossesOf(members, 'change'),
      parts: [...pools.map(({ name }) => `the pool ${name}`), 'the load balancers of its services'],
    },
    remarks: [
      ...describeLeftovers(members),
      warning(
        'The disks of persistent volumes stay and keep billing. Nodeyard does not list them: see the CBS console.',
      ),
      info(`The VPC ${before.vpc_id}, its subnets and the security groups are not touched.`),
    ],
    nodesAfter: 0,
  }
}

export async function planCleanUp(api: Api, { parts }: PlanRequest): Promise<DriverPlan> {
  for (const part of parts) {
    const refusal = await cleanUpRefusal(api, part)
    if (refusal) return refusedPlan(errorAt('', refusal))
  }
  const unseen = parts.filter(({ type }) => type === NATIVE_MACHINE).map(({ cloudId }) => cloudId)
  const destroyed = parts.filter(({ type }) => type !== NATIVE_MACHINE)
  return {
    problems: [],
    steps: parts.map(({ type, cloudId, label }) => ({
      type: 'destroy-leftover',
      title: `${type === NATIVE_MACHINE ? 'Stop listing' : 'Destroy'}: ${label}`,
      input: { type, cloudId },
    })),
    effects: {
      disks: parts.filter(({ type }) => type === 'disk').map(({ cloudId }) => cloudId),
      parts: destroyed.filter(({ type }) => type !== 'disk').map(({ cloudId }) => `the machine ${cloudId}`),
    },
    remarks: those(
      destroyed.length > 0 && info('What is destroyed stops billing.'),
      unseen.length > 0 &&
        warning(
          `Nodeyard only stops listing ${listWords(unseen)}. Billing goes on until you return a machine in the TKE console.`,
        ),
    ),
    nodesAfter: 0,
  }
}
