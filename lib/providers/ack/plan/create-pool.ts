import { info, type Remark } from '@/lib/core/consequences'
import { type CreateRequest, type DriverPlan, refusedPlan } from '@/lib/core/kind-driver'
import { errorAt } from '@/lib/core/problem'
import type { PlannedStep } from '@/lib/core/step'
import { count } from '@/lib/core/words'
import type { Api } from '../api/client'
import { getCluster } from '../api/clusters'
import type { PoolSpec } from '../specs/pool-fields'
import type { CreatePoolInput } from '../steps/create-pool'
import { encryptedPasswordOf } from '../steps/password'
import { MODELLED_PATHS, poolRequest } from '../wire/pool'
import { planAttachment } from './attachments'
import { combine } from './partial-plan'
import { checkPool } from './pool-checks'
import { modifyStep, sizeOf } from './pool-steps'
import { planPrerequisites } from './prerequisites'
import { planPurchase } from './prices'
import { configureNodesStep } from './upgrade-pool'

export function loginRemarks({
  password,
  key_name,
  kms_encrypted_password,
}: Pick<PoolSpec, 'password' | 'key_name' | 'kms_encrypted_password'>): Remark[] {
  if (password || key_name || kms_encrypted_password) return []
  return [info('The nodes get no password and no key pair, so nobody can log in to them over SSH.')]
}

/** Leaves out what Alibaba chose for another pool, so that it chooses again for this one's version and image. */
function withoutServerFilled(spec: PoolSpec, predecessor: Partial<PoolSpec> = {}): PoolSpec {
  const { ram_role_name: role, runtime_version: runtime, image_id: image } = spec
  const isOldImage = image === predecessor.image_id && spec.image_type !== predecessor.image_type
  return {
    ...spec,
    ram_role_name: role?.startsWith('KubernetesWorkerRole-') ? undefined : role,
    runtime_version: runtime === predecessor.runtime_version ? undefined : runtime,
    image_id: isOldImage ? undefined : image,
  }
}

export async function planPoolCreation(
  api: Api,
  { ref, after: spec, predecessor }: CreateRequest<PoolSpec>,
): Promise<DriverPlan> {
  const name = ref.cloudName
  const cluster = await getCluster(api, spec.cluster_id)
  const { scaling_config: bounds, instances = [] } = spec
  if (predecessor && instances.length > 0) {
    const message =
      'This change replaces the pool, and attached machines cannot move to its successor. Empty this list, and attach them again afterwards.'
    return refusedPlan(errorAt('instances', message))
  }
  const present = predecessor?.wantedNodes ?? 0
  const nodes = bounds
    ? Math.min(bounds.max_size, Math.max(bounds.min_size, present))
    : (spec.desired_size ?? present) - instances.length
  // An autoscaled pool starts at its minimum, so a successor's is held up until it has its predecessor's size.
  const first: PoolSpec = bounds
    ? { ...spec, scaling_config: { ...bounds, min_size: nodes } }
    : { ...spec, desired_size: nodes }
  const input: CreatePoolInput = {
    cluster: cluster.clusterId,
    name,
    vswitches: spec.vswitch_ids ?? [],
    request: poolRequest(withoutServerFilled(first, predecessor?.spec)),
    modelled: MODELLED_PATHS,
    ...encryptedPasswordOf(spec),
    goal: { size: sizeOf(first) },
    predecessor: predecessor?.cloudId,
  }
  const steps: PlannedStep[] = [{ type: 'create-pool', title: `Create node pool ${name}`, input }]
  if (bounds && nodes > bounds.min_size) {
    steps.push(
      modifyStep(`Lower the minimum of ${name} to ${bounds.min_size}`, { output: 'pool' }, spec, [
        'scaling_config.min_size',
      ]),
    )
  }
  if (spec.containerd_config) steps.push(configureNodesStep(name, { output: 'pool' }, spec, ['containerd_config']))

  const [prerequisites, problems, purchase, attachment] = await Promise.all([
    planPrerequisites(api, cluster, spec, () => true),
    // A new pool gets the control plane's version, whatever its predecessor ran.
    checkPool(
      api,
      cluster,
      { ...withoutServerFilled(spec, predecessor?.spec), upgrade_policy: undefined },
      () => true,
      0,
    ),
    planPurchase(api, cluster.regionId, spec, { priced: bounds?.max_size ?? nodes, bought: nodes }),
    planAttachment(api, cluster, { output: 'pool' }, spec, instances),
  ])
  const scaling = bounds ? `, then ${bounds.min_size} to ${bounds.max_size} as the autoscaler sees fit` : ''
  const remarks: Remark[] = [
    info(
      `Starts ${count(nodes + instances.length, 'node')} in ${cluster.name}, on ${spec.image_type ?? spec.image_id} and Kubernetes ${cluster.currentVersion}${scaling}.`,
    ),
    ...loginRemarks(spec),
  ]
  return {
    ...combine(prerequisites, { problems, steps, remarks }, purchase, attachment),
    nodesAfter: nodes + instances.length,
    nodesAtMost: bounds?.max_size,
  }
}
