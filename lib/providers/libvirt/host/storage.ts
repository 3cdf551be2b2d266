import { isCloudError, orNull } from '@/lib/core/cloud-error'
import { rowsOf, type Virsh } from '../virsh/client'
import { type Amount, buildXml, parseXml } from './xml'

export const GIB = 2 ** 30

export interface Pool {
  name: string
  path: string
  active: boolean
  /** Only a pool of files can hold qcow2 layers. */
  holdsFiles: boolean
  capacity: number
  available: number
}

export interface Volume {
  pool: string
  name: string
  path: string
  format: string | null
  /** Bytes, as a guest sees them. */
  capacity: number
  backingPath: string | null
}

export interface Storage {
  pools: Pool[]
  /** Those of active pools, by path. */
  volumes: Map<string, Volume>
}

type PoolXml = { '@type': string; capacity: Amount; available: Amount; target?: { path?: string } }
type VolumeXml = {
  capacity: Amount
  target: { path: string; format?: { '@type': string } }
  backingStore?: { path?: string }
}

/** With `rescan`, libvirt first looks for files that were copied into its pools, or removed, behind its back. */
export async function readStorage(virsh: Virsh, rescan = false): Promise<Storage> {
  const [names, active] = await Promise.all([
    virsh.read('pool-list', '--all', '--name').then(rowsOf),
    virsh.read('pool-list', '--name').then(rowsOf),
  ])
  const found = await Promise.all(names.map((name) => readPool(virsh, name, active.includes(name), rescan)))
  return {
    pools: found.map(({ pool }) => pool),
    volumes: new Map(found.flatMap(({ volumes }) => volumes).map((volume) => [volume.path, volume])),
  }
}

async function readPool(
  virsh: Virsh,
  name: string,
  active: boolean,
  rescan: boolean,
): Promise<{ pool: Pool; volumes: Volume[] }> {
  const [, xml, listing] = await Promise.all([
    active && rescan && virsh.read('pool-refresh', '--pool', name).catch(unlessBusy),
    virsh.read('pool-dumpxml', '--pool', name),
    active ? virsh.read('vol-list', '--pool', name) : '',
  ])
  const described = parseXml<{ pool: PoolXml }>(xml).pool
  const pool: Pool = {
    name,
    path: described.target?.path ?? '',
    active,
    holdsFiles: ['dir', 'fs', 'netfs'].includes(described['@type']),
    capacity: Number(described.capacity['#text']),
    available: Number(described.available['#text']),
  }
  // A row is a name and a path, either of which may hold spaces. The path ends in the name.
  const folder = ` ${pool.path}/`
  const names = rowsOf(listing).flatMap((row) =>
    row.includes(folder) ? row.slice(row.indexOf(folder) + folder.length) : [],
  )
  const volumes = await Promise.all(names.map((volume) => orNull(readVolume(virsh, name, volume))))
  return { pool, volumes: volumes.filter((volume) => volume !== null) }
}

/** A pool cannot be scanned while a volume is being made in it. */
function unlessBusy(error: unknown): void {
  if (!isCloudError(error, 'busy')) throw error
}

export async function readVolume(virsh: Virsh, pool: string, name: string): Promise<Volume> {
  const { volume } = parseXml<{ volume: VolumeXml }>(await virsh.read('vol-dumpxml', '--pool', pool, '--vol', name))
  return {
    pool,
    name,
    path: volume.target.path,
    format: volume.target.format?.['@type'] ?? null,
    capacity: Number(volume.capacity['#text']),
    backingPath: volume.backingStore?.path ?? null,
  }
}

export function findVolume(storage: Storage, pool: string, name: string): Volume | undefined {
  return storage.volumes.get(`${storage.pools.find((known) => known.name === pool)?.path}/${name}`)
}

/** Goes through XML of our own, as vol-create-as does not escape its arguments. The volume starts empty and sparse. */
export function createVolume(
  virsh: Virsh,
  { pool, name, capacity, format }: Omit<Volume, 'path' | 'backingPath'>,
  base?: Volume,
): Promise<void> {
  const volume = {
    name,
    capacity,
    allocation: 0,
    target: { format: { '@type': format }, compat: format === 'qcow2' ? '1.1' : undefined },
    backingStore: base && { path: base.path, format: { '@type': base.format } },
  }
  return virsh.writeWithFile(buildXml({ volume }), 'vol-create', '--pool', pool)
}

export async function deleteVolume(virsh: Virsh, { pool, name }: Pick<Volume, 'pool' | 'name'>): Promise<void> {
  await orNull(virsh.write('vol-delete', '--pool', pool, '--vol', name))
}
