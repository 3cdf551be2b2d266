import type { JsonObject } from '@/lib/core/json'
import { type Billable, type Billables, quoted } from '@/lib/core/price'
import type { ClusterSpec } from './cluster-fields'
import type { PoolSpec } from './pool-fields'

export type PricedSpec = Omit<PoolSpec, 'cluster_id'>

export type PriceQuery = JsonObject & { PriceUnit: 'Hour' | 'Week' | 'Month' | 'Year'; Period?: number }
export type AlibabaPrices = { region: string; query: PriceQuery }

/** The system disk of the nodes that a cluster is created with, where their types take it. */
export const WORKER_DISK = { system_disk_category: 'cloud_essd', system_disk_size: 120 }

function periodQuery({ instance_charge_type, period = 1, period_unit = 'Month' }: Partial<PricedSpec>): PriceQuery {
  if (instance_charge_type !== 'PrePaid') return { PriceUnit: 'Hour' }
  return period >= 12 ? { PriceUnit: 'Year', Period: period / 12 } : { PriceUnit: period_unit, Period: period }
}

/** What `DescribePrice` takes for one node of this type, with its disks. */
export const priceQuery = (spec: Partial<PricedSpec>, type: string): PriceQuery => ({
  InstanceType: type,
  SpotStrategy: spec.spot_strategy,
  SystemDisk: {
    Category: spec.system_disk_category,
    Size: spec.system_disk_size,
    PerformanceLevel: spec.system_disk_performance_level,
  },
  DataDisk: spec.data_disks?.map((disk) => ({
    Category: disk.category,
    Size: disk.size,
    PerformanceLevel: disk.performance_level,
  })),
  ...periodQuery(spec),
})

/** Alibaba falls back to the other types only when the first is out of stock. */
export function billableNode(spec: Partial<PricedSpec>, region: string | null | undefined): Billable {
  const [type] = spec.instance_types ?? []
  if (!type) return { unpriced: 'Alibaba picks the instance types itself.' }
  if (!region) return { unpriced: 'Its region is not known yet.' }
  return quoted({ region, query: priceQuery(spec, type) } satisfies AlibabaPrices)
}

export const poolBillables = (spec: PoolSpec, region: string | null): Billables => ({
  node: billableNode(spec, region),
  attached: spec.instances,
})

export function clusterBillables(spec: ClusterSpec, region: string | null): Billables {
  const { cluster_spec: edition = 'ack.standard', worker_instance_types: instance_types } = spec
  const node = billableNode({ instance_types, ...WORKER_DISK }, region ?? spec.region_id)
  if (edition === 'ack.standard') return { node }
  return { node, controlPlane: { unpriced: `The fee for the edition ${edition} is in no API that Nodeyard uses.` } }
}
