import { CloudError } from '@/lib/core/cloud-error'
import { stableJson } from '@/lib/core/json'
import { nicXml, RECORD_PREFIX, recordXml } from '../build/definitions'
import { wantedDisks, wantedNics } from '../build/layout'
import { seedImage } from '../build/seed'
import type { Domain, Nic } from '../host/domains'
import type { Host } from '../host/survey'
import { type MachineRecord, RECORD_NAMESPACE } from '../model/record'
import { sizeOf } from '../specs/flavors'
import { machineNames } from '../specs/names'
import type { Virsh } from '../virsh/client'
import type { Remaining, Write } from './converge'
import { discardVolumes, type Fates } from './discard'
import { DiskFitter } from './disks'

/** What an edit sets on a VM. The rest is left as it is found. `build` is all of it, on new ephemeral disks. */
export type Aspect = 'build' | 'vcpu' | 'memory' | 'root' | 'disks'
export type Alignment = Fates & { aspects: Aspect[]; passwordHash?: string; autostart?: boolean }

type Edit = (command: string, ...args: string[]) => Write
type Link = Pick<Nic, 'mac' | 'network'>

/** Each difference is one virsh command on the stored definition, so whatever else it holds is not touched. */
export function alignment(
  virsh: Virsh,
  host: Host,
  domain: Domain,
  record: MachineRecord,
  input: Alignment,
): Remaining {
  const builds = input.aspects.includes('build')
  const sets = (aspect: Aspect): boolean => builds || input.aspects.includes(aspect)
  const edit: Edit =
    (command, ...args) =>
    () =>
      virsh.write(command, '--domain', domain.uuid, ...args)

  const leavingPaths = [...input.destroy, ...input.keep].map(({ cloudId }) => cloudId)
  const leaving = domain.disks.filter(({ path }) => path !== null && leavingPaths.includes(path))
  const detaching = leaving.map(({ target }) => edit('detach-disk', '--target', target, '--config'))
  const discarding = discardVolumes(virsh, host, input, domain)
  const resizing = resize(edit, domain, record, sets)

  const staying = { ...domain, disks: domain.disks.filter((disk) => !leaving.includes(disk)) }
  const fitter = new DiskFitter(virsh, host, staying, record)
  for (const disk of wantedDisks(host, record)) if (sets(disk.role === 'root' ? 'root' : 'disks')) fitter.fit(disk)
  const nics = builds ? wantedNics(host, domain, record) : []
  if (builds) fitter.fitSeed(seedImage(record, nics, input.passwordHash))
  const identity = builds ? connectAndName(virsh, edit, domain, record, nics) : []

  const { attaching, growing, parts } = fitter.work
  if (domain.active && [detaching, resizing, attaching, identity].flat().length > 0) {
    throw new CloudError('failed', `${domain.name} was started meanwhile. Shut it down, then retry.`)
  }

  const store = recorder(edit, domain)
  const facts = { ...discarding.facts, made: parts }
  const [removing, adding] = [
    [...detaching, ...discarding.writes],
    [...resizing, ...growing, ...attaching, ...identity],
  ]
  if (!builds) return { writes: [...removing, ...adding, ...store(record)], facts }
  if (stableJson(domain.record) === stableJson(record)) return { writes: [], facts }

  // The record changes between old disks and new ones, as it is what makes either this VM's.
  const unfinishedSince = domain.record?.unfinishedSince ?? Date.now()
  const marking = domain.record ? store({ ...domain.record, unfinishedSince }) : []
  const autostart = input.autostart ? [edit('autostart')] : []
  const writes = [marking, removing, store({ ...record, unfinishedSince }), adding, autostart, store(record)].flat()
  return { writes, facts }
}

/** Answers a function that gives the write for a record, unless the domain will already hold it by then. */
function recorder(edit: Edit, domain: Domain): (record: MachineRecord) => Write[] {
  const scopes = domain.active ? ['--config', '--live'] : ['--config']
  let held = stableJson(domain.record)
  return (record) => {
    if (held === stableJson(record)) return []
    held = stableJson(record)
    return [edit('metadata', '--uri', RECORD_NAMESPACE, '--key', RECORD_PREFIX, '--set', recordXml(record), ...scopes)]
  }
}

/** Either limit, when lowered, takes the present value down with it. */
function resize(edit: Edit, domain: Domain, { spec }: MachineRecord, sets: (aspect: Aspect) => boolean): Write[] {
  const { vcpu, memory } = sizeOf(spec)
  const [count, size] = [
    ['--count', `${vcpu}`, '--config'],
    ['--size', `${memory}MiB`, '--config'],
  ]
  const writes: Write[] = []
  if (sets('vcpu') && domain.vcpu !== vcpu)
    writes.push(edit('setvcpus', ...count, '--maximum'), edit('setvcpus', ...count))
  if (sets('memory') && (domain.memory !== memory || !domain.hasAllMemory)) {
    writes.push(edit('setmaxmem', ...size), edit('setmem', ...size))
  }
  return writes
}

/** Interfaces are matched by position, since the seed names them in that order. */
function connectAndName(virsh: Virsh, edit: Edit, domain: Domain, record: MachineRecord, wanted: Link[]): Write[] {
  const differsAt = domain.nics.findIndex(
    (nic, at) => nic.mac !== wanted[at]?.mac || nic.network !== wanted[at]?.network,
  )
  const kept = differsAt < 0 ? domain.nics.length : differsAt
  const attach =
    ({ network, mac }: Link): Write =>
    () =>
      virsh.writeWithFile(nicXml(network, mac), 'attach-device', '--domain', domain.uuid, '--config')
  const { name } = machineNames(record.group, record.spec, record.index)
  return [
    ...domain.nics
      .slice(kept)
      .map(({ type, mac }) => edit('detach-interface', '--type', type, '--mac', mac, '--config')),
    ...wanted.slice(kept).map(attach),
    ...(name === domain.name ? [] : [edit('domrename', '--new-name', name)]),
  ]
}
