import type { Billing, Machine, PoolModel } from '@/lib/core/pool'
import type { PoolSpec } from './pool-fields'
import { isReservedLabel, keepsAttached, MAX_POOL_NODES } from './rules'

// https://www.alibabacloud.com/help/en/ecs/user-guide/instance-specification-naming-and-classification
const GIB_PER_CPU: Record<string, number> = { c: 2, g: 4, r: 8 }
/** Sizes that fill a host or half of one, such as 13xlarge, have less memory than their family's ratio. */
const REGULAR_TYPE = /^ecs\.(?:([cgr])\d+[a-z]*|[a-z]\d*-c1m(\d))\.(large|(?:2|3|4|6|8|12|16)?xlarge)$/

function sizeOfType(type = ''): Pick<Machine, 'cpus' | 'memoryGib' | 'gpus'> {
  const [, family = '', ratio, size] = REGULAR_TYPE.exec(type) ?? []
  if (!size) return { cpus: null, memoryGib: null, gpus: null }
  const cpus = size === 'large' ? 2 : 4 * (Number.parseInt(size, 10) || 1)
  return { cpus, memoryGib: cpus * (GIB_PER_CPU[family] ?? Number(ratio)), gpus: 0 }
}

function billingOf({ instance_charge_type, spot_strategy = 'NoSpot' }: PoolSpec): Billing {
  if (instance_charge_type === 'PrePaid') return 'prepaid'
  return spot_strategy === 'NoSpot' ? 'on-demand' : 'spot'
}

export const poolModel: PoolModel<PoolSpec> = {
  sizeField: { path: 'desired_size', unit: 'nodes' },
  platformLabels: (_spec, { cloudId }) => ({
    'alibabacloud.com/nodepool-id': cloudId,
    'node.alibabacloud.com/nodepool-id': cloudId,
  }),
  read(spec) {
    const { scaling_config: bounds, data_disks = [], labels = [], taints = [] } = spec
    // Alibaba falls back to the other types only when the first is out of stock.
    const type = spec.instance_types?.[0]
    const systemDisk = { category: spec.system_disk_category, size: spec.system_disk_size }
    return {
      size: {
        wanted: bounds ? null : (spec.desired_size ?? null),
        min: bounds?.min_size ?? null,
        max: bounds?.max_size ?? null,
        autoscaled: bounds !== undefined,
      },
      // The spec names vSwitches, and only the account knows their zones.
      zones: [],
      machine: {
        type: type ?? null,
        ...sizeOfType(type),
        disks: [systemDisk, ...data_disks].map(({ category, size }) => ({
          type: category ?? null,
          sizeGib: size ?? null,
        })),
        billing: billingOf(spec),
      },
      labels: Object.fromEntries(labels.map(({ key, value = '' }) => [key, value])),
      taints: taints.map(({ key, value = '', effect = 'NoSchedule' }) => ({ key, value, effect })),
      version: spec.upgrade_policy?.kubernetes_version ?? null,
    }
  },
  withSize(spec, { wanted, min, max, autoscaled }) {
    if (Math.max(wanted, max ?? 0) > MAX_POOL_NODES)
      return { refused: `An ACK pool has at most ${MAX_POOL_NODES} nodes.` }
    if (autoscaled) return { patch: { scaling_config: { min_size: min ?? 0, max_size: max ?? wanted } } }
    if (wanted < (spec.instances?.length ?? 0)) return { refused: keepsAttached(spec.instances?.length ?? 0) }
    return { patch: { desired_size: wanted, ...(spec.scaling_config && { scaling_config: null }) } }
  },
  withLabels(_spec, labels) {
    const reserved = Object.keys(labels).find(isReservedLabel)
    if (reserved) return { refused: `The label ${reserved} is reserved for ACK.` }
    return { patch: { labels: Object.entries(labels).map(([key, value]) => ({ key, value })) } }
  },
  withTaints: (_spec, taints) => ({ patch: { taints } }),
  withVersion: (_spec, version) => ({ patch: { upgrade_policy: { kubernetes_version: version } } }),
}
