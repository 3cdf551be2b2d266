import { CloudError } from '@/lib/core/cloud-error'
import { stableJson } from '@/lib/core/json'
import { nicXml, RECORD_PREFIX, recordXml } from '../build/definitions'
import { wantedDisks, wantedNics } from '../build/layout'
import { seedImage } from '../build/seed'
import type { Domain } from '../host/domains'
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

/** Each difference is one virsh command on the stored definition, so whatever else it holds is not touched. */
export function alignment(
  virsh: Virsh,
  host: Host,
  domain: Domain,
  record: MachineRecord,
  input: Fates & { aspects: Aspect[]; passwordHash?: string },
): Remaining {
  const sets = (aspect: Aspect): boolean => input.aspects.includes(aspect) || input.aspects.includes('build')
  const edit =
    (command: string, ...args: string[]): Write =>
    () =>
      virsh.write(command, '--domain', domain.uuid, ...args)

  const leaving = domain.disks.filter(({ path }) =>
    [...input.destroy, ...input.keep].some(({ cloudId }) => cloudId === path),
  )
  const detaching = leaving.map(({ target }) => edit('detach-disk', '--target', target, '--config'))
  const discarding = discardVolumes(virsh, host, input, domain)

  const { vcpu, memory } = sizeOf(record.spec)
  const resizing: Write[] = []
  // Either limit, when lowered, takes the present value down with it.
  if (sets('vcpu') && domain.vcpu !== vcpu) {
    resizing.push(
      edit('setvcpus', '--count', `${vcpu}`, '--config', '--maximum'),
      edit('setvcpus', '--count', `${vcpu}`, '--config'),
    )
  }
  if (sets('memory') && (domain.memory !== memory || !domain.hasAllMemory)) {
    resizing.push(
      edit('setmaxmem', '--size', `${memory}MiB`, '--config'),
      edit('setmem', '--size', `${memory}MiB`, '--config'),
    )
  }

  const fitter = new DiskFitter(
    virsh,
    host,
    { ...domain, disks: domain.disks.filter((disk) => !leaving.includes(disk)) },
    record,
  )
  for (const disk of wantedDisks(host, record)) if (sets(disk.role === 'root' ? 'root' : 'disks')) fitter.fit(disk)

  const identity: Write[] = []
  if (sets('build')) {
    const nics = wantedNics(host, domain, record)
    fitter.fitSeed(
      seedImage(
        record,
        nics.map(({ mac }) => mac),
        input.passwordHash,
      ),
    )
    const isAmong = (list: typeof nics) => (nic: (typeof nics)[number]) =>
      list.some(({ mac, network }) => mac === nic.mac && network === nic.network)
    for (const nic of domain.nics.filter((nic) => !isAmong(nics)(nic))) {
      identity.push(edit('detach-interface', '--type', nic.type, '--mac', nic.mac, '--config'))
    }
    for (const { network, mac } of nics.filter((nic) => !isAmong(domain.nics)(nic))) {
      identity.push(() =>
        virsh.writeWithFile(nicXml(network, mac), 'attach-device', '--domain', domain.uuid, '--config'),
      )
    }
    const { name } = machineNames(record.group, record.spec, record.index)
    if (name !== domain.name) identity.push(edit('domrename', '--new-name', name))
  }

  const { attaching, growing, parts } = fitter.work
  if (domain.active && [detaching, resizing, attaching, identity].flat().length > 0) {
    throw new CloudError('failed', `${domain.name} was started meanwhile. Shut it down, then retry.`)
  }
  const scopes = domain.active ? ['--config', '--live'] : ['--config']
  const recording =
    stableJson(domain.record) === stableJson(record)
      ? []
      : [edit('metadata', '--uri', RECORD_NAMESPACE, '--key', RECORD_PREFIX, '--set', recordXml(record), ...scopes)]
  return {
    // The record goes between old disks and new ones, as it is what makes either this VM's.
    writes: [detaching, discarding.writes, resizing, recording, growing, attaching, identity].flat(),
    facts: { ...discarding.facts, made: parts },
  }
}
