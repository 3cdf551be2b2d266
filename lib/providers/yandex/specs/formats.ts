import type { CloudIdentity, KindFormats } from '@/lib/core/formats'
import { type Spec, valueAt, withoutPaths, withValueAt } from '@/lib/core/json'
import { nodeGroupCommand } from './formats-command'

const CILIUM = 'network_implementation.cilium'

const terraform = { source: 'yandex-cloud/yandex', names: ['name'], importId: ({ id }: CloudIdentity) => id }

/** A state repeats the interface's settings under their deprecated names. */
function groupFromState(spec: Spec): Spec {
  const locations = [valueAt(spec, 'allocation_policy.location') ?? []].flat()
  const tidied = withoutPaths(spec, valueAt(spec, 'maintenance_policy.auto_upgrade') ? ['version'] : [])
  if (!valueAt(spec, 'instance_template.network_interface')) return tidied
  const zones = locations.map((location) => ({ zone: valueAt(location, 'zone') }))
  return withValueAt(withoutPaths(tidied, ['instance_template.nat']), 'allocation_policy.location', zones)
}

export const nodeGroupFormats: KindFormats = {
  terraform: { ...terraform, type: 'yandex_kubernetes_node_group', fromState: groupFromState },
  yc: nodeGroupCommand,
}

export const clusterFormats: KindFormats = {
  terraform: {
    ...terraform,
    type: 'yandex_kubernetes_cluster',
    // Terraform turns Cilium on with an empty block.
    write: (spec) =>
      valueAt(spec, CILIUM) ? withValueAt(spec, CILIUM, {}) : withoutPaths(spec, ['network_implementation']),
    fromState: (spec) =>
      withoutPaths(spec, valueAt(spec, 'master.master_location') ? ['master.zonal', 'master.regional'] : []),
  },
}
