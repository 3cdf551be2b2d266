import { info, type Remark, those, warning } from '@/lib/core/consequences'
import { type Change, diffSpecs, touches } from '@/lib/core/diff'
import { isWithin } from '@/lib/core/json'
import type { DriverPlan, PickNodes } from '@/lib/core/kind-driver'
import { errorAt, type Problem } from '@/lib/core/problem'
import { shapeOf } from '@/lib/core/shape'
import type { PlannedStep } from '@/lib/core/step'
import { count, listWords } from '@/lib/core/words'
import type { Api } from '../api/client'
import type { Cluster } from '../api/clusters'
import { isAttached, prepaidParts } from '../observe/parts'
import { ATTACH_PATHS } from '../specs/pool-attach-fields'
import { type PoolSpec, poolFields } from '../specs/pool-fields'
import { NODE_CONFIG_PATHS } from '../specs/pool-node-config-fields'
import type { PoolGoal } from '../steps/poll-pool'
import { newlyListed, planAttachment, planDetachment } from './attachments'
import { combine } from './partial-plan'
import { checkPool } from './pool-checks'
import { type ExistingPool, modifyStep, resizeStep, sizeOf } from './pool-steps'
import { planPrerequisites } from './prerequisites'
import { planPurchase } from './prices'
import { planShrink } from './shrink-pool'
import { planNodeConfig, planPoolUpgrade } from './upgrade-pool'

export interface PoolEdit {
  cluster: Cluster
  pool: ExistingPool
  after: PoolSpec
  changes: Change[]
  pickNodes: PickNodes
}

const SIZE_PATHS = ['desired_size', 'scaling_config']
/** These have calls of their own, which go from node to node. */
const ROLLED_PATHS = ['upgrade_policy', 'rolling_policy', ...NODE_CONFIG_PATHS]
const LIVE_PATHS = [
  'labels',
  'taints',
  'management',
  'resource_group_id',
  'scaling_policy',
  ...SIZE_PATHS,
  ...ROLLED_PATHS,
]
const PRICED_PATHS = [
  'instance_types',
  'instance_charge_type',
  'period',
  'spot_strategy',
  'data_disks',
  'system_disk_size',
  'system_disk_performance_level',
  'system_disk_category',
]
const isAmong = (path: string, roots: string[]): boolean => roots.some((root) => isWithin(path, root))

function loginProblems({ after, changes }: PoolEdit): Problem[] {
  const removed = changes.find(({ path }) => ['password', 'key_name', 'kms_encrypted_password'].includes(path))
  if (!removed || after.password || after.key_name || after.kms_encrypted_password) return []
  return [errorAt(removed.path, "Alibaba can change a pool's login, but not remove it. Give a password or a key pair.")]
}

function modifySteps({ pool, after }: PoolEdit, paths: string[], goal: PoolGoal): PlannedStep[] {
  const others = paths.filter((path) => path !== 'desired_size')
  if (paths.length === 0) return []
  const resizing = resizeStep(pool, after.desired_size ?? 0, goal)
  if (others.length === 0) return [resizing]
  const endsAutoscaling = pool.spec.scaling_config && after.desired_size !== undefined
  // A size is refused for as long as autoscaling is on.
  if (endsAutoscaling)
    return [
      { ...modifyStep(`Turn off autoscaling of ${pool.name}`, pool.id, after, others), endsAutoscaling },
      resizing,
    ]
  return [modifyStep(`Update node pool ${pool.name}`, pool.id, after, paths, goal)]
}

function describe({ pool, after, changes }: PoolEdit, size: number): Remark[] {
  const { scaling_config: bounds } = after
  const scaling = bounds
    ? `The autoscaler keeps ${bounds.min_size} to ${count(bounds.max_size, 'node')}.`
    : `Autoscaling ends, at ${count(size, 'node')}.`
  const later = changes.filter(({ path }) => !isAmong(path, LIVE_PATHS)).map(({ label }) => label)
  const staying = Math.min(size, pool.nodes.length)
  return those(
    size > pool.wanted && info(`Adds ${count(size - pool.wanted, 'node')}.`),
    touches(changes, 'scaling_config') && info(scaling),
    touches(changes, 'scaling_config') &&
      bounds &&
      pool.nodes.some(isAttached) &&
      warning('The autoscaler may remove attached machines as it does any other node.'),
    touches(changes, 'labels', 'taints') &&
      info('Labels and taints change on the nodes that exist too, without a restart.'),
    later.length > 0 &&
      staying > 0 &&
      warning(
        `For new nodes only: ${listWords(later)}. The pool keeps its ${count(staying, 'present node')} unchanged.`,
      ),
  )
}

async function planSettings(api: Api, edit: PoolEdit): Promise<DriverPlan> {
  const { cluster, pool, after, changes } = edit
  const resizes = touches(changes, ...SIZE_PATHS)
  const bounds = resizes ? sizeOf(after) : undefined
  const size = bounds ? Math.min(bounds.most, Math.max(bounds.least, pool.wanted)) : pool.wanted
  const amounts = { priced: bounds?.most ?? size, bought: resizes ? size - pool.nodes.length : 0 }
  const [prerequisites, shrink, purchase, upgrade] = await Promise.all([
    planPrerequisites(api, cluster, after, (path) => touches(changes, path)),
    resizes ? planShrink(pool, size, edit.pickNodes) : undefined,
    resizes || touches(changes, ...PRICED_PATHS) ? planPurchase(api, pool.region, after, amounts) : {},
    planPoolUpgrade(api, edit),
  ])

  // Removing chosen nodes already gives a fixed pool its new size.
  const hasSize = shrink?.steps && !pool.spec.scaling_config
  const paths = changes
    .map(({ path }) => path)
    .filter((path) => !isAmong(path, ROLLED_PATHS) && !(hasSize && path === 'desired_size'))
  const prepaid = size < pool.nodes.length ? prepaidParts(pool.region, pool.nodes) : []
  const own = {
    problems: loginProblems(edit),
    steps: modifySteps(edit, paths, { size: bounds, prepaid }),
    remarks: describe(edit, size),
  }
  return {
    ...combine(prerequisites, shrink ?? {}, own, purchase, planNodeConfig(edit), upgrade),
    nodesAfter: size,
    nodesAtMost: after.scaling_config?.max_size,
  }
}

/** Machines are detached first and attached last, so that those that join get the pool's new settings. */
export async function planPoolUpdate(api: Api, edit: PoolEdit): Promise<DriverPlan> {
  const { cluster, pool, after, changes } = edit
  const joining = newlyListed(pool.spec, after)
  const { plan: detachment, rest } = planDetachment(pool, after, newlyListed(after, pool.spec))
  const between = { ...after, desired_size: after.desired_size && after.desired_size - joining.length }
  const resizing = diffSpecs(shapeOf(poolFields), rest.spec, between).filter(({ path }) => path === 'desired_size')
  const others = changes.filter(({ path }) => !isAmong(path, ['desired_size', ...ATTACH_PATHS]))
  const [problems, settings, attachment] = await Promise.all([
    checkPool(api, cluster, after, (...paths) => touches(changes, ...paths), pool.nodes.length),
    planSettings(api, { ...edit, pool: rest, after: between, changes: [...resizing, ...others] }),
    planAttachment(api, cluster, pool.id, after, joining),
  ])
  const steps =
    joining.length > 0
      ? settings.steps.map((step) => ({ leaves: { nodes: settings.nodesAfter }, ...step }))
      : settings.steps
  return {
    ...settings,
    ...combine({ problems }, detachment, { ...settings, steps }, attachment),
    nodesAfter: settings.nodesAfter + joining.length,
  }
}
