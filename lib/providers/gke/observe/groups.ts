import { orGap, orNull } from '@/lib/core/cloud-error'
import type { ObservedNode } from '@/lib/core/observation'
import { batchReads } from '@/lib/outbound/share'
import type { Google } from '../api/client'
import { groupAddress, lastSegment, listInstances, listManagers, listMembers } from '../api/compute'
import type { Instance, Manager } from '../api/replies'
import { observeNode } from './node'

interface Group {
  zone: string
  instanceGroup: string
  targetSize: number
  /** `null` when they could not be read. */
  nodes: ObservedNode[] | null
}

export interface Groups {
  /** By the URL in a pool's `instanceGroupUrls`. One that no longer exists is missing. */
  byUrl: Map<string, Group>
  /** The zones whose groups could not be read. */
  unreachable: string[]
  /** Why some nodes could not be read. */
  gaps: string[]
}

/** GKE names groups and machines gke-…, or gk3-… under Autopilot. */
export const EVERY_NAME = 'gk[e3]-.*'

/** A filter that leaves out more resources than this spends a quota that cannot be raised: https://cloud.google.com/compute/api-quota */
const MAX_FILTERED_OUT = 10_000

/** Keeps a filter, which goes into a URL, short. */
const MAX_NAMES = 30

const listZone = batchReads(async (google: Google, zone, groupNames) => {
  const all = await listManagers.inZone(google, zone)
  const managers = all.filter(({ name }) => groupNames.includes(name))
  if (managers.length === 0) return { managers, instances: [] }
  const isCrowded = all.reduce((sum, { targetSize }) => sum + targetSize, 0) > MAX_FILTERED_OUT
  const names = `(${managers.map(({ baseInstanceName }) => baseInstanceName).join('|')})-.*`
  return { managers, instances: await listInstances.inZone(google, zone, isCrowded ? undefined : names) }
}, MAX_NAMES)

function byBaseName(instances: Instance[]): Map<string, Instance[]> {
  const found = new Map<string, Instance[]>()
  for (const instance of instances) {
    const key = `${lastSegment(instance.zone)}/${instance.name.slice(0, instance.name.lastIndexOf('-'))}`
    const list = found.get(key)
    if (list) list.push(instance)
    else found.set(key, [instance])
  }
  return found
}

/** A group that is changing or short costs one more call, as machines that failed to start are in no other list. */
async function nodesOf(google: Google, manager: Manager, instances: Instance[]): Promise<ObservedNode[]> {
  const [zone, group] = [lastSegment(manager.zone), manager.name]
  if (manager.status?.isStable && instances.length === manager.targetSize) {
    return instances.map((instance) => observeNode(google, { name: instance.name, zone, group, instance }))
  }
  const byName = new Map(instances.map((instance) => [instance.name, instance]))
  const members = (await orNull(listMembers(google, { zone, name: group }))) ?? []
  return members.map((member) => {
    const name = lastSegment(member.instance)
    return observeNode(google, { name, zone, group, instance: byName.get(name), member })
  })
}

async function groupsOf(
  urls: string[],
  managers: Manager[],
  instances: Instance[],
  readNodes: (manager: Manager, own: Instance[]) => Promise<ObservedNode[] | null>,
): Promise<Map<string, Group>> {
  const byAddress = new Map(managers.map((manager) => [`${lastSegment(manager.zone)}/${manager.name}`, manager]))
  const machines = byBaseName(instances)
  const byUrl = new Map<string, Group>()
  async function add(url: string): Promise<void> {
    const { zone, name } = groupAddress(url)
    const manager = byAddress.get(`${zone}/${name}`)
    if (!manager) return
    const nodes = await readNodes(manager, machines.get(`${zone}/${manager.baseInstanceName}`) ?? [])
    byUrl.set(url, { zone, instanceGroup: manager.instanceGroup, targetSize: manager.targetSize, nodes })
  }
  await Promise.all(urls.map(add))
  return byUrl
}

/** The groups of one pool, in two calls for each of its zones. */
export async function readGroups(google: Google, urls: string[]): Promise<Groups> {
  const lists = await Promise.all(urls.map(groupAddress).map(({ zone, name }) => listZone(google, zone, [name])))
  // A blue-green upgrade has two groups in a zone, which share a reply.
  const zones = [...new Set(lists)]
  const [managers, instances] = [zones.flatMap((zone) => zone.managers), zones.flatMap((zone) => zone.instances)]
  const byUrl = await groupsOf(urls, managers, instances, (manager, own) => nodesOf(google, manager, own))
  return { byUrl, unreachable: [], gaps: [] }
}

/** The groups of all pools, in two calls plus paging. Nodes that cannot be read are a gap, and not a failure. */
export async function listGroups(google: Google, urls: string[]): Promise<Groups> {
  const gaps: string[] = []
  if (urls.length === 0) return { byUrl: new Map(), unreachable: [], gaps }
  const [managers, instances] = await Promise.all([
    listManagers.inProject(google, EVERY_NAME),
    orGap(gaps, 'Nodes', listInstances.inProject(google, EVERY_NAME)),
  ])
  const byUrl = await groupsOf(urls, managers.items, instances?.items ?? [], async (manager, own) =>
    instances ? orGap(gaps, 'Nodes', nodesOf(google, manager, own)) : null,
  )
  return { byUrl, unreachable: [...new Set([...managers.unreachable, ...(instances?.unreachable ?? [])])], gaps }
}
