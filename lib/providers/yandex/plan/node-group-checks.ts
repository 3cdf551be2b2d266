import { type Cluster, Cluster_Status, ReleaseChannel } from '@yandex-cloud/nodejs-sdk/k8s-v1/cluster'
import type { Subnet } from '@yandex-cloud/nodejs-sdk/vpc-v1/subnet'
import { type Change, touches, worstEffect } from '@/lib/core/diff'
import type { ObservedResource } from '@/lib/core/observation'
import { errorAt, type Problem, warningAt } from '@/lib/core/problem'
import { minorOf } from '@/lib/core/versions'
import { listWords } from '@/lib/core/words'
import { type Api, nameFilter } from '../api/client'
import { nodeVersions } from '../catalog/versions'
import { getCluster } from '../observe/read'
import { knownValues, largestSize, NAME_TEMPLATE_PATH, zonesOf } from '../specs/future-nodes'
import { forcedUpgradeProblems } from '../specs/maintenance'
import type { NetworkInterface } from '../specs/network-interface'
import type { NodeGroupSpec } from '../specs/node-group-schema'
import { requireOneOf, securityGroupProblems, zoneProblems } from './choices'
import { reservedPoolChecks } from './reserved-pool-checks'
import { type RoleNeed, roleProblems } from './role-checks'

export interface NodeGroupProposal {
  spec: NodeGroupSpec
  edit?: { before: NodeGroupSpec; changes: Change[] }
  predecessor?: ObservedResource
}

const AUTO_UPGRADE = 'maintenance_policy.auto_upgrade'
const INTERFACES = 'instance_template.network_interface'
/** Past this many names, listing the folder's machines takes fewer calls than asking for each. */
const MAX_NAME_LOOKUPS = 12

async function networkProblems(api: Api, spec: NodeGroupSpec, networkId: string): Promise<Problem[]> {
  const nics = spec.instance_template.network_interface ?? []
  const zones = zonesOf(spec)
  const [subnets, groupProblems] = await Promise.all([
    api.all('Network', 'listSubnets', { networkId }),
    securityGroupProblems(
      api,
      networkId,
      nics.map((nic, index) => [`${INTERFACES}.${index}.security_group_ids`, nic.security_group_ids]),
    ),
  ])
  const usable = subnets.filter(({ zoneId }) => zones.includes(zoneId)).map(({ id }) => id)
  const subnetProblems = nics.flatMap(({ subnet_ids: ids = [] }, index) => {
    const path = `${INTERFACES}.${index}.subnet_ids`
    const idZones = ids.map((id) => subnets.find((subnet) => subnet.id === id)?.zoneId)
    const repeatedZone = idZones.find((zone, order) => zone && idZones.indexOf(zone) < order)
    if (repeatedZone) return errorAt(path, `Two of these subnets are in ${repeatedZone}. Give one for each zone.`)
    return ids.flatMap((id, order) => {
      const zone = idZones[order]
      const message = zone
        ? `The subnet ${id} is in ${zone}, where the group has no nodes.`
        : `The cluster's network has no subnet ${id}.`
      return requireOneOf(path, id, usable, message)
    })
  })
  return [...subnetProblems, ...groupProblems, ...internetProblems(nics, subnets)]
}

/** https://yandex.cloud/en/docs/managed-kubernetes/qa/troubleshooting#internet */
function internetProblems(nics: NetworkInterface[], subnets: Subnet[]): Problem[] {
  if (nics.some(({ nat }) => nat)) return []
  const unrouted = subnets.filter(({ id, routeTableId }) => nics[0]?.subnet_ids?.includes(id) && !routeTableId)
  if (unrouted.length === 0) return []
  const cause = `Nodes in ${listWords(unrouted.map(({ id, name }) => name || id))} get no public IP and have no route table`
  const advice = 'Route the subnet through a NAT gateway, or give the nodes public IPs.'
  return [warningAt(`${INTERFACES}.0.nat`, `${cause}, so they cannot pull images from the internet. ${advice}`)]
}

function publicAddressNeeds({ instance_template }: NodeGroupSpec): RoleNeed[] {
  const index = instance_template.network_interface?.findIndex(({ nat }) => nat) ?? -1
  return index < 0 ? [] : [{ path: `${INTERFACES}.${index}.nat`, duty: 'publicAddresses' }]
}

async function diskProblems(api: Api, spec: NodeGroupSpec): Promise<Problem[]> {
  const type = spec.instance_template.boot_disk?.type
  // network-nvme is an old name for network-ssd, which Compute no longer lists.
  if (!type || type === 'network-nvme') return []
  const types = await api.all('DiskType', 'list', {})
  const lacking = (id: string): string[] =>
    zonesOf(spec).filter((zone) => !types.find((item) => item.id === id)?.zoneIds.includes(zone))
  const onSale = types.map(({ id }) => id).filter((id) => lacking(id).length === 0)
  if (onSale.length === 0) return []
  return requireOneOf(
    'instance_template.boot_disk.type',
    type,
    onSale,
    `${type} is not on sale in ${listWords(lacking(type))}.`,
  )
}

async function versionProblems(
  api: Api,
  { spec: { version }, edit }: NodeGroupProposal,
  cluster: Cluster,
): Promise<Problem[]> {
  if (!version) return []
  const present = edit?.before.version
  if (present && minorOf(version) < minorOf(present))
    return [errorAt('version', `A node group cannot go back from ${present}.`)]
  const message = `Nodes cannot run ${version} under this master, which runs ${cluster.master?.versionInfo?.currentVersion}.`
  const missing = requireOneOf('version', version, await nodeVersions(api, cluster), message)
  if (missing.length > 0 || !present || minorOf(version) - minorOf(present) < 2) return missing
  // Only a warning, as the manual does not say whether its rule holds for groups as well as masters.
  const advice = `If Yandex refuses this, go to 1.${minorOf(present) + 1} first.`
  return [warningAt('version', `Yandex documents upgrades of one minor version at a time. ${advice}`)]
}

/** A machine's name is unique in the folder, and the cloud finds a clash only once it is making that node. */
async function nameProblems(api: Api, { spec, edit, predecessor }: NodeGroupProposal): Promise<Problem[]> {
  const namesOf = (group: NodeGroupSpec) =>
    knownValues(group, group.instance_template.name, largestSize(group)).map(([, name]) => name)
  const own = new Set(edit && namesOf(edit.before))
  const names = new Set(namesOf(spec).filter((name) => !own.has(name)))
  const inherited = predecessor?.nodes?.find(({ name }) => names.has(name))
  if (inherited) {
    const cause = `This change makes a new group beside the old one, and both would have a node named ${inherited.name}.`
    return [
      errorAt(
        NAME_TEMPLATE_PATH,
        `${cause} Change the node names in the same edit, or put {instance.short_id} in them.`,
      ),
    ]
  }
  const filters = [...names].map(nameFilter)
  const asked = filters.length > MAX_NAME_LOOKUPS || filters.includes('') ? [''] : filters
  const machines = await Promise.all(
    asked.map((filter) => api.all('Instance', 'list', { folderId: api.folderId, filter })),
  )
  const taken = machines.flat().flatMap(({ name }) => (names.has(name) ? name : []))
  if (taken.length === 0) return []
  return [
    errorAt(
      NAME_TEMPLATE_PATH,
      `The folder already has a machine named ${listWords(taken, 'and', 3)}. Choose other node names.`,
    ),
  ]
}

/** The rules that need the account. An edit is held only to those that it touches. */
export async function nodeGroupChecks(api: Api, proposal: NodeGroupProposal): Promise<Problem[]> {
  const { spec, edit, predecessor } = proposal
  const cluster = await getCluster(api, spec.cluster_id)
  if ([Cluster_Status.STOPPED, Cluster_Status.STOPPING, Cluster_Status.DELETING].includes(cluster.status)) {
    return [
      errorAt(
        'cluster_id',
        `The cluster ${cluster.name} is ${Cluster_Status[cluster.status]}. Its groups can change only while it runs.`,
      ),
    ]
  }
  const when = (paths: string[], check: () => Promise<Problem[]> | Problem[]) =>
    !edit || touches(edit.changes, ...paths) ? check() : []
  const lacksIdentity = spec.workload_identity_federation?.enabled && !cluster.workloadIdentityFederation?.enabled
  const poolUse = {
    before: edit?.before,
    isSuccessor: predecessor !== undefined,
    rolls: worstEffect(edit?.changes ?? []) === 'roll',
  }
  const problems = await Promise.all([
    when([], () => zoneProblems(api, 'allocation_policy.location', zonesOf(spec))),
    when([INTERFACES], () => networkProblems(api, spec, cluster.networkId)),
    when([INTERFACES], () => roleProblems(api, cluster.serviceAccountId, publicAddressNeeds(spec))),
    when([AUTO_UPGRADE], () =>
      forcedUpgradeProblems(
        AUTO_UPGRADE,
        ReleaseChannel[cluster.releaseChannel],
        spec.maintenance_policy?.auto_upgrade,
      ),
    ),
    when(['instance_template.boot_disk.type'], () => diskProblems(api, spec)),
    when(['version'], () => versionProblems(api, proposal, cluster)),
    when([NAME_TEMPLATE_PATH, 'variables', 'scale_policy'], () => nameProblems(api, proposal)),
    when(['instance_template', 'variables', 'scale_policy', 'version'], () => reservedPoolChecks(api, spec, poolUse)),
    when(['workload_identity_federation'], () =>
      lacksIdentity
        ? [errorAt('workload_identity_federation.enabled', `Turn this on in the cluster ${cluster.name} first.`)]
        : [],
    ),
  ])
  return problems.flat()
}
