import { withoutImplied } from '@/lib/core/diff'
import { isObject, type Json, type JsonObject, type Spec, valueAt, withValueAt } from '@/lib/core/json'
import { prune } from '@/lib/core/merge'
import { fieldAt, type Shape, shapeOf } from '@/lib/core/shape'
import { type Pool, versionOf } from '../api/pools'
import { ATTACH_PATHS } from '../specs/pool-attach-fields'
import { type PoolSpec, poolFields } from '../specs/pool-fields'
import { isReservedLabel } from '../specs/rules'
import { clearedValue, entriesOf, fromSdk, sdkNameOf, toJson, toSdk } from './by-name'
import { tagsFromSdk, tagsToSdk } from './tags'

/** Both conversions work on the SDK's side: `send` after the fields are renamed, and `read` before. */
interface Mapping {
  /** Its path in the SDK's models, which is the same in requests and replies. */
  at?: string
  send?(value: Json): Json
  read?(value: Json): Json
  /** What is sent to unset it, where its type does not tell. */
  cleared?(spec: PoolSpec): Json | undefined
}

const eachEntry =
  (convert: (entry: JsonObject) => JsonObject) =>
  (value: Json): Json =>
    entriesOf(value).map(convert)
const withValue = eachEntry((entry) => ({ value: '', ...entry }))
const never = (): undefined => undefined

function readAutoScaling(value: Json): Json {
  if (!isObject(value) || !value.enable) return null
  const { type, isBondEip, minInstances = 0, maxInstances = 0 } = value
  return { ...(isBondEip ? value : {}), type, minInstances, maxInstances }
}

/** The policies of a pool that is not managed are blanks, and mean nothing. */
function readManagement(value: Json): Json {
  if (!isObject(value) || value.enable) return value
  return { enable: value.enable, autoRepair: value.autoRepair, autoUpgrade: value.autoUpgrade }
}

/** An argument that is not listed here is a field of `scalingGroup`, under its own name in camel case. */
const MAPPINGS: Partial<Record<keyof PoolSpec, Mapping>> = {
  scaling_config: {
    at: 'autoScaling',
    send: (bounds) => ({ ...(bounds as JsonObject), enable: true }),
    read: readAutoScaling,
    cleared: () => ({ enable: false }),
  },
  management: { at: 'management', read: readManagement },
  auto_mode: { at: 'autoMode' },
  tee_config: { at: 'teeConfig' },
  eflo_node_group: { at: 'efloNodeGroup' },
  kubelet_configuration: { at: 'nodeConfig.kubeletConfiguration' },
  containerd_config: { at: 'nodeConfig.containerdConfig' },
  type: { at: 'nodepoolInfo.type' },
  resource_group_id: { at: 'nodepoolInfo.resourceGroupId' },
  labels: {
    at: 'kubernetesConfig.labels',
    send: withValue,
    read: (labels) => entriesOf(labels).filter(({ key }) => !isReservedLabel(String(key))),
  },
  taints: { at: 'kubernetesConfig.taints', send: withValue },
  cpu_policy: { at: 'kubernetesConfig.cpuPolicy' },
  unschedulable: { at: 'kubernetesConfig.unschedulable' },
  runtime_name: { at: 'kubernetesConfig.runtime' },
  runtime_version: { at: 'kubernetesConfig.runtimeVersion' },
  install_cloud_monitor: { at: 'kubernetesConfig.cmsEnabled' },
  user_data: { at: 'kubernetesConfig.userData' },
  pre_user_data: { at: 'kubernetesConfig.preUserData' },
  node_name_mode: {
    at: 'kubernetesConfig.nodeNameMode',
    read: (mode) => (/^customized/.test(`${mode}`) ? mode : null),
  },
  key_name: { at: 'scalingGroup.keyPair', cleared: never },
  password: { at: 'scalingGroup.loginPassword', cleared: never },
  deployment_set_id: { at: 'scalingGroup.deploymentsetId' },
  system_disk_kms_key: { at: 'scalingGroup.systemDiskKmsKeyId' },
  system_disk_categories: {
    // Alibaba fills this list with the one category of a pool that gave none.
    read: (categories) => (Array.isArray(categories) && categories.length > 1 ? categories : null),
    cleared: ({ system_disk_category: category }) => category && [category],
  },
  tags: { send: tagsToSdk, read: tagsFromSdk, cleared: () => [] },
  data_disks: {
    send: eachEntry((disk) => ({ ...disk, encrypted: String(disk.encrypted ?? false) })),
    read: eachEntry((disk) => ({ ...disk, encrypted: disk.encrypted === 'true' })),
  },
  period_unit: { cleared: never },
  auto_renew_period: { read: (period) => period || null },
  spot_price_limit: {
    send: eachEntry((limit) => ({ ...limit, priceLimit: String(limit.priceLimit) })),
    read: eachEntry((limit) => ({ ...limit, priceLimit: Number(limit.priceLimit) })),
  },
}

/** These go into the path of a request, or into calls of their own. */
const SENT_ELSEWHERE = [
  'cluster_id',
  'upgrade_policy',
  'rolling_policy',
  'kms_encrypted_password',
  'kms_encryption_context',
  ...ATTACH_PATHS,
]

const ARGUMENTS: (Mapping & { shape: Shape; at: string })[] = shapeOf(poolFields)
  .fields.filter(({ key }) => !SENT_ELSEWHERE.includes(key))
  .map((shape) => ({ shape, at: `scalingGroup.${sdkNameOf(shape)}`, ...MAPPINGS[shape.key as keyof PoolSpec] }))

export const MODELLED_PATHS = ARGUMENTS.map(({ at }) => at)
export const PREPAID_PATHS = ['period', 'period_unit', 'auto_renew', 'auto_renew_period']

/** Alibaba takes a block as a whole, and each of these groups too: a change to one member is sent with the others. */
const SENT_TOGETHER = [
  ['instance_charge_type', ...PREPAID_PATHS],
  ['system_disk_category', 'system_disk_categories'],
]

/** The request that creates a pool. */
export function poolRequest(spec: PoolSpec): JsonObject {
  return ARGUMENTS.reduce<JsonObject>(
    (request, { shape, at, send = (sent) => sent }) => {
      const value = valueAt(spec, shape.key)
      // containerd's settings are taken only by a pool that exists.
      return value === undefined || shape.key === 'containerd_config'
        ? request
        : withValueAt(request, at, send(toSdk(shape, value)))
    },
    { autoScaling: { enable: false } },
  )
}

/** The request that sets the arguments in which these paths lie, and unsets what was taken out of them. */
export function changeRequest(spec: PoolSpec, paths: readonly string[]): JsonObject {
  const changed = paths.map((path) => path.split('.')[0] ?? path)
  const keys = [...changed, ...SENT_TOGETHER.filter((group) => group.some((key) => changed.includes(key))).flat()]
  let request: JsonObject = {}
  for (const { shape, at, send = (sent: Json) => sent, cleared } of ARGUMENTS) {
    if (!keys.includes(shape.key)) continue
    const given = valueAt(spec, shape.key)
    const value = withCleared(shape, given, paths)
    if (given === undefined && cleared) request = withValueAt(request, at, cleared(spec))
    else if (value !== undefined) request = withValueAt(request, at, send(toSdk(shape, value)))
  }
  return request
}

/** The request that replaces the kubelet's or containerd's settings, or both. */
export function nodeConfigRequest(spec: PoolSpec, keys: readonly string[]): JsonObject {
  const whole = (key: string): Json | undefined =>
    keys.includes(key) ? toSdk(fieldAt(shapeOf(poolFields), key), valueAt(spec, key) ?? {}) : undefined
  return { kubeletConfig: whole('kubelet_configuration'), containerdConfig: whole('containerd_config') }
}

function withCleared(shape: Shape, value: Json | undefined, paths: readonly string[]): Json | undefined {
  if (shape.type !== 'block') return value ?? (paths.includes(shape.path) ? clearedValue(shape) : undefined)
  return Object.fromEntries(
    shape.fields.map((field) => [field.key, withCleared(field, valueAt(value, field.key), paths)]),
  )
}

export function poolSpecOf(clusterId: string, pool: Pool): PoolSpec {
  const reply = toJson(pool)
  const ignored = [
    ...(pool.autoScaling?.enable ? ['desired_size'] : []),
    ...(pool.scalingGroup?.instanceChargeType === 'PrePaid' ? [] : PREPAID_PATHS),
  ]
  const spec: Spec = { cluster_id: clusterId, upgrade_policy: { kubernetes_version: versionOf(pool) } }
  for (const { shape, at, read = (value: Json) => value } of ARGUMENTS) {
    const value = valueAt(reply, at)
    if (value === undefined || shape.writeOnly || ignored.includes(shape.key)) continue
    spec[shape.key] = withoutImplied(shape, fromSdk(shape, read(value)))
  }
  return prune(shapeOf(poolFields), spec) as PoolSpec
}
