import type { Resolution } from '@/lib/core/driver'
import { errorAt, type Problem } from '@/lib/core/problem'
import type { Api } from './api/client'
import { getCluster } from './api/clusters'
import { PREPAID_PATHS } from './pool-mapping'
import type { PoolSpec } from './specs/pool-fields'
import { isSameRelease } from './specs/rules'

/** Writes out what Alibaba needs of a prepaid pool, and drops what it ignores of any other. */
function withBilling(spec: PoolSpec): PoolSpec {
  if (spec.instance_charge_type === 'PrePaid') return { period: 1, period_unit: 'Month', auto_renew: false, ...spec }
  return Object.fromEntries(Object.entries(spec).filter(([key]) => !PREPAID_PATHS.includes(key))) as PoolSpec
}

export async function resolvePool(api: Api, given: PoolSpec, before: PoolSpec | null): Promise<Resolution> {
  const spec = withBilling(given)
  const problems: Problem[] = []
  if (spec.data_disks) spec.data_disks = spec.data_disks.map((disk) => ({ encrypted: false, ...disk }))
  if (spec.scaling_config && spec.desired_size !== undefined) {
    const message = 'The autoscaler sets the size of this pool. Change its bounds, or turn autoscaling off.'
    if (spec.desired_size !== before?.desired_size) problems.push(errorAt('desired_size', message))
    spec.desired_size = undefined
  }
  spec.vswitch_ids ??= (await getCluster(api, spec.cluster_id)).vswitchIds

  const wanted = spec.upgrade_policy?.kubernetes_version
  const present = before?.upgrade_policy?.kubernetes_version ?? ''
  if (wanted && isSameRelease(wanted, present)) spec.upgrade_policy = { kubernetes_version: present }
  else if (wanted) {
    const { currentVersion = '' } = await getCluster(api, spec.cluster_id)
    if (isSameRelease(wanted, currentVersion)) spec.upgrade_policy = { kubernetes_version: currentVersion }
    else {
      const message = `Nodes can be given only the control plane's version, ${currentVersion}. For a newer one, upgrade the cluster first.`
      problems.push(errorAt('upgrade_policy.kubernetes_version', message, [currentVersion]))
    }
  }
  return { spec, problems }
}
