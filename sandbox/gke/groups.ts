import { type Cloud, COMPUTE_URL, type Group, type Member, type PoolRow } from './state'

export const groupName = (group: Group): string => `${group.baseName}-grp`

export const groupUrl = (group: Group): string =>
  `${COMPUTE_URL}/zones/${group.zone}/instanceGroupManagers/${groupName(group)}`

const SUFFIXES = 36 ** 4
/** Shares no factor with the number of suffixes, so no two serials get the same one. */
const SCATTER = 1_038_337

export const memberName = (group: Group, member: Member): string =>
  `${group.baseName}-${((member.serial * SCATTER) % SUFFIXES).toString(36).padStart(4, '0')}`

export function presentMembers(group: Group, now: number): Member[] {
  return group.members.filter((member) => member.bornAt <= now && now < (member.goneAt ?? Number.POSITIVE_INFINITY))
}

export function actionOf(member: Member, now: number): 'DELETING' | 'CREATING' | 'RECREATING' | 'NONE' {
  if (member.dyingAt !== undefined && member.dyingAt <= now) return 'DELETING'
  if (member.failed) return 'CREATING'
  if (now < member.readyAt) return member.recreated ? 'RECREATING' : 'CREATING'
  return 'NONE'
}

export const keptMembers = (group: Group): Member[] => group.members.filter((member) => member.dyingAt === undefined)

export function newMembers(cloud: Cloud, zone: string, amount: number, machineType: string, takesMs: number): Member[] {
  const { lastSerial, stockOut } = cloud.settings()
  cloud.change({ lastSerial: lastSerial + amount })
  return Array.from({ length: amount }, (_, index) => ({
    serial: lastSerial + index + 1,
    machineType,
    bornAt: cloud.now,
    // They come up one after another, in the second half of the operation.
    readyAt: cloud.now + Math.floor(takesMs * (0.5 + (0.45 * (index + 1)) / amount)),
    failed: stockOut.includes(zone) || undefined,
  }))
}

export function newGroup(cloud: Cloud, pool: Pick<PoolRow, 'clusterPath' | 'api'>, zone: string): Group {
  const cluster = pool.clusterPath.split('/').at(-1) ?? ''
  const stem = `gke-${cluster.slice(0, 17)}-${pool.api.name.slice(0, 16)}`
  return { zone, baseName: `${stem}-${cloud.newId()}`, createdAt: cloud.now, members: [] }
}

export function retireMembers(members: Member[], dyingAt: number, goneAt: number): void {
  for (const member of members) Object.assign(member, { dyingAt, goneAt })
}

/** Shrinking takes machines that never started first, then the newest. */
export function resizeGroup(cloud: Cloud, pool: PoolRow, group: Group, size: number, takesMs: number): void {
  const kept = keptMembers(group).sort((a, b) => Number(a.failed ?? 0) - Number(b.failed ?? 0))
  retireMembers(kept.slice(size), cloud.now, cloud.now + takesMs)
  if (size <= kept.length) return
  group.members.push(...newMembers(cloud, group.zone, size - kept.length, pool.api.config.machineType ?? '', takesMs))
}

export function addGroups(cloud: Cloud, pool: PoolRow, zones: string[], takesMs: number): void {
  for (const zone of zones) {
    const group = newGroup(cloud, pool, zone)
    pool.groups.push(group)
    resizeGroup(cloud, pool, group, pool.api.initialNodeCount ?? 0, takesMs)
  }
}

export function retireGroup(cloud: Cloud, group: Group): void {
  group.retired = true
  retireMembers(keptMembers(group), cloud.now, cloud.now + cloud.operationMs)
}

export function exhaustedZones(pool: PoolRow): string[] {
  return pool.groups.filter((group) => keptMembers(group).some((member) => member.failed)).map((group) => group.zone)
}
