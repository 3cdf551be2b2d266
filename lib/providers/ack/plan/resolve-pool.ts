import { diffSpecs, worstEffect } from '@/lib/core/diff'
import { stableJson } from '@/lib/core/json'
import type { Resolution, ResolveRequest } from '@/lib/core/kind-driver'
import { errorAt, type Problem, warningAt } from '@/lib/core/problem'
import { shapeOf } from '@/lib/core/shape'
import { isVersionOf } from '@/lib/core/versions'
import type { Api } from '../api/client'
import { getCluster } from '../api/clusters'
import { describeTypes, releaseOf } from '../api/offer'
import { defaultImageType } from '../catalog/images'
import { type PoolSpec, poolFields } from '../specs/pool-fields'
import { keepsAttached } from '../specs/rules'
import { PREPAID_PATHS } from '../wire/pool'
import { wantsArm } from './machine-checks'

/** Writes out what Alibaba needs of a prepaid pool, and drops what it ignores of any other. */
function withBilling(spec: PoolSpec): PoolSpec {
  if (spec.instance_charge_type === 'PrePaid') return { period: 1, period_unit: 'Month', auto_renew: false, ...spec }
  return Object.fromEntries(Object.entries(spec).filter(([key]) => !PREPAID_PATHS.includes(key))) as PoolSpec
}

type DataDisks = NonNullable<PoolSpec['data_disks']>

/** A disk keeps what Alibaba fills in, its key included, unless the list says otherwise. */
function withDiskDetails(disks: DataDisks, present: DataDisks = []): DataDisks {
  return disks.map((disk, index) => {
    const old = present[index]?.category === disk.category ? present[index] : undefined
    const kms_key_id = disk.encrypted ? old?.kms_key_id : undefined
    return { encrypted: false, performance_level: old?.performance_level, name: old?.name, kms_key_id, ...disk }
  })
}

/** A successor inherits a script that its spec lacks, as an adopted pool's is in no spec. */
function scriptProblems(spec: PoolSpec, before: PoolSpec): Problem[] {
  if (worstEffect(diffSpecs(shapeOf(poolFields), before, spec)) !== 'replace') return []
  return (['user_data', 'pre_user_data'] as const)
    .filter((path) => before[path] && !spec[path])
    .map((path) => errorAt(path, 'Remove the script in an edit of its own, before the one that replaces the pool.'))
}

/** Unless an edit gives a size, the size follows the attached machines, and the pool keeps its own. */
function sizeWithAttached({ spec, before, patch }: ResolveRequest<PoolSpec>): number | undefined {
  const attached = spec.instances?.length
  if (spec.scaling_config) return spec.desired_size
  if (!before) return spec.desired_size ?? attached
  const hasAttached = spec.instances ?? before.instances
  if (!hasAttached || before.desired_size === undefined || typeof patch?.desired_size === 'number')
    return spec.desired_size
  return Math.max(0, before.desired_size + (attached ?? 0) - (before.instances?.length ?? 0))
}

async function pickImageType(api: Api, spec: PoolSpec): Promise<string> {
  const [cluster, types] = await Promise.all([getCluster(api, spec.cluster_id), describeTypes(api)])
  const isArm = spec.instance_types?.some((type) => types.get(type)?.CpuArchitecture === 'ARM') ?? wantsArm(spec)
  return defaultImageType(await releaseOf(api, cluster), isArm)
}

export async function resolvePool(api: Api, request: ResolveRequest<PoolSpec>): Promise<Resolution<PoolSpec>> {
  const { spec: given, before } = request
  const spec = withBilling({ ...given, desired_size: sizeWithAttached(request) })
  const problems: Problem[] = []
  const attached = spec.instances?.length ?? 0
  if (!spec.scaling_config && (spec.desired_size ?? attached) < attached)
    problems.push(errorAt('desired_size', keepsAttached(attached)))
  if (spec.management && !spec.management.enable) {
    // Alibaba ignores the rest of the block, and would not show it.
    spec.management = { ...before?.management, enable: spec.management.enable }
    if (stableJson(spec.management) !== stableJson(given.management))
      problems.push(warningAt('management.enable', 'The other management settings count only while this is on.'))
  }
  if (spec.scaling_config && !spec.scaling_config.is_bond_eip)
    spec.scaling_config = { ...spec.scaling_config, eip_bandwidth: undefined, eip_internet_charge_type: undefined }
  spec.data_disks &&= withDiskDetails(spec.data_disks, before?.data_disks)
  // Alibaba reports the first of several categories as the category, and a list of one as no list.
  const [category, ...fallbacks] = spec.system_disk_categories ?? []
  const isContradicted =
    before && category && ![category, before.system_disk_category].includes(spec.system_disk_category)
  if (isContradicted)
    problems.push(
      errorAt('system_disk_category', 'This is the first of system_disk_categories. Change that list, or empty it.'),
    )
  if (category) spec.system_disk_category = category
  if (fallbacks.length === 0) spec.system_disk_categories = undefined
  if (spec.scaling_config && spec.desired_size !== undefined) {
    const message = 'The autoscaler sets the size of this pool. Change its bounds, or turn autoscaling off.'
    if (spec.desired_size !== before?.desired_size) problems.push(errorAt('desired_size', message))
    spec.desired_size = undefined
  }
  if (before) problems.push(...scriptProblems(spec, before))
  spec.vswitch_ids ??= (await getCluster(api, spec.cluster_id)).vswitchIds
  if (!before && !spec.image_id) spec.image_type ??= await pickImageType(api, spec)

  const wanted = spec.upgrade_policy?.kubernetes_version
  const present = before?.upgrade_policy?.kubernetes_version ?? ''
  if (wanted && isVersionOf(present, wanted))
    spec.upgrade_policy = { ...spec.upgrade_policy, kubernetes_version: present }
  else if (wanted) {
    const { currentVersion = '' } = await getCluster(api, spec.cluster_id)
    if (isVersionOf(currentVersion, wanted))
      spec.upgrade_policy = { ...spec.upgrade_policy, kubernetes_version: currentVersion }
    else {
      const message = `Nodes can be given only the control plane's version, ${currentVersion}. For a newer one, upgrade the cluster first.`
      problems.push(errorAt('upgrade_policy.kubernetes_version', message, [currentVersion]))
    }
  }
  return { spec, problems }
}
