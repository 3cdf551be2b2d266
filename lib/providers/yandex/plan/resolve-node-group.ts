import { stableJson } from '@/lib/core/json'
import type { Resolution, ResolveRequest } from '@/lib/core/kind-driver'
import { prune } from '@/lib/core/merge'
import type { Problem } from '@/lib/core/problem'
import { shapeOf } from '@/lib/core/shape'
import type { Api } from '../api/client'
import { getCluster } from '../observe/read'
import { clampSize, zonesOf } from '../specs/future-nodes'
import type { NetworkInterface } from '../specs/network-interface'
import { type NodeGroupSpec, nodeGroupSchema } from '../specs/node-group-schema'
import { canonicalInterface } from '../wire/node-template'
import { impliedSubnet, subnetIdOf } from './choices'

interface ResolveFindings {
  notes: string[]
  problems: Problem[]
}

/** Gives each interface one subnet in each zone, taking in those that the locations name. */
async function withSubnets(
  api: Api,
  spec: NodeGroupSpec,
  before: NodeGroupSpec | null,
  found: ResolveFindings,
): Promise<NetworkInterface[]> {
  const nics = spec.instance_template.network_interface ?? [{}]
  const zones = zonesOf(spec)
  const located = spec.allocation_policy.location.filter(({ subnet_id }) => subnet_id)
  const networkOf = (group: NodeGroupSpec): string =>
    stableJson([group.allocation_policy, group.instance_template.network_interface])
  if (before && networkOf(before) === networkOf(spec)) return nics

  const { networkId } = await getCluster(api, spec.cluster_id)
  const subnets = await api.all('Network', 'listSubnets', { networkId })
  const zoneOf = (id: string): string | undefined => subnets.find((subnet) => subnet.id === id)?.zoneId
  if (located.length > 0 && !before)
    found.notes.push(
      "The locations' subnets are sent with the network interface, as Yandex refuses them in both places.",
    )

  return nics.map((nic, index) => {
    const inUse = before?.instance_template.network_interface?.[index]?.subnet_ids ?? []
    const moved = index === 0 ? located : []
    const isSuperseded = (id: string): boolean =>
      inUse.includes(id) && (!zones.includes(zoneOf(id) ?? '') || moved.some(({ zone }) => zone === zoneOf(id)))
    const idOf = (name: string): string => subnetIdOf(name, subnets)
    const kept = (nic.subnet_ids ?? []).map(idOf).filter((id) => !isSuperseded(id))
    const ids = [...kept, ...moved.flatMap(({ subnet_id }) => (subnet_id ? idOf(subnet_id) : []))]
    // An unknown id may be a typo for a zone's subnet, so nothing is filled in and the plan reports it.
    const zonesWithoutSubnet = ids.every(zoneOf) ? zones.filter((zone) => !ids.some((id) => zoneOf(id) === zone)) : []
    for (const zone of zonesWithoutSubnet) {
      const subnet = impliedSubnet(`instance_template.network_interface.${index}.subnet_ids`, zone, subnets, inUse)
      if (typeof subnet === 'string') ids.push(subnet)
      else found.problems.push(subnet)
    }
    return { ...nic, subnet_ids: ids }
  })
}

export async function resolveNodeGroup(
  api: Api,
  { spec, before }: ResolveRequest<NodeGroupSpec>,
): Promise<Resolution<NodeGroupSpec>> {
  const found: ResolveFindings = { notes: [], problems: [] }
  const { nat, ...template } = spec.instance_template
  const nics = (await withSubnets(api, spec, before, found)).map((nic, index) =>
    canonicalInterface(index === 0 && nat !== undefined ? { ...nic, nat } : nic),
  )

  // The cloud keeps the order in which the zones were first given, and deals nodes by it.
  const [zones, present] = [zonesOf(spec), before ? zonesOf(before) : []]
  const isSame = zones.length === present.length && zones.every((zone) => present.includes(zone))
  const auto = spec.scale_policy.auto_scale
  const isRescaled = stableJson(spec.scale_policy) !== stableJson(before?.scale_policy)
  const resolved: NodeGroupSpec = {
    ...spec,
    instance_template: { ...template, network_interface: nics },
    allocation_policy: { location: (isSame ? present : zones).map((zone) => ({ zone })) },
    scale_policy:
      auto && isRescaled ? { auto_scale: { ...auto, initial: clampSize(auto, auto.initial ?? 0) } } : spec.scale_policy,
  }
  return { spec: prune(shapeOf(nodeGroupSchema), resolved) as NodeGroupSpec, ...found }
}
