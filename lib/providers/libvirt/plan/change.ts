import { stableJson } from '@/lib/core/json'
import { wantedDisks } from '../build/layout'
import { type DiskIdentity, isEphemeral } from '../model/disks'
import { isForeign, type Machine } from '../model/machine'
import { type MachineSpec, machineSpecOf } from '../model/record'
import { describeSize, sizeOf } from '../specs/flavors'
import { machineNames, networksOf } from '../specs/names'
import type { InstancesSpec } from '../specs/schema'
import { plannedStep } from '../steps'
import type { Aspect } from '../steps/align'
import { FUTURE_BUILD } from './add'
import { checkSize } from './capacity'
import { checkDisk, checkIdentity, checkImage } from './checks'
import type { Draft } from './draft'
import { checkPersistent, starting, stopping, waiting } from './power'
import { planFates, planFinalStop } from './remove'

/** What a VM is given on its first boot, and so can get only by being built again. */
function birthOf({ record }: Machine, spec: MachineSpec): unknown {
  const { image, images_pool, instance_pool, user, authorized_key } = spec
  const names = machineNames(record.group, spec, record.index)
  return [image, images_pool, instance_pool, user, authorized_key, names, networksOf(spec, record.index)]
}

const diskNamesOf = ({ disks = [], volumes = [] }: MachineSpec): string[][] =>
  [disks, volumes].map((list) => list.map(({ name }) => name).sort())

/** Gives one VM the changed fields. In the others it keeps its own values, even where its siblings differ. */
export function planChange(
  draft: Draft,
  machine: Machine,
  after: InstancesSpec,
  changed: string[],
  mustRebuild = changed.includes('password_hash'),
): void {
  const { domain, record } = machine
  const spec = machineSpecOf({
    ...machine.spec,
    ...Object.fromEntries(changed.map((key) => [key, after[key as keyof InstancesSpec]])),
  })
  const differs = (view: (spec: MachineSpec) => unknown): boolean =>
    stableJson(view(machine.spec)) !== stableJson(view(spec))
  const rebuilds = mustRebuild || differs((some) => birthOf(machine, some))
  const aspects = (
    [
      rebuilds && 'build',
      differs((some) => sizeOf(some).vcpu) && 'vcpu',
      differs((some) => sizeOf(some).memory) && 'memory',
      !isForeign(machine) && differs((some) => sizeOf(some).disk_gb) && 'root',
      differs(({ disks, volumes }) => [disks, volumes]) && 'disks',
    ] satisfies (Aspect | false)[]
  ).filter((aspect) => aspect !== false)
  const isRecorded = changed.every(
    (key) => stableJson(record.spec[key as keyof MachineSpec]) === stableJson(spec[key as keyof MachineSpec]),
  )
  if (aspects.length === 0 && isRecorded) return

  checkPersistent(draft, domain)
  // Its memory would wake up to disks and sizes that it does not know.
  if (domain.saved) draft.refuse('', `${domain.name} is saved, not shut down. Start it first.`)
  if (record.unfinishedSince && !rebuilds)
    draft.refuse('', `The build of ${domain.name} has not finished. Retry it, or rebuild the VM.`)
  const resizes = aspects.includes('vcpu') || aspects.includes('memory')
  const stops = domain.active && (rebuilds || resizes || differs(diskNamesOf))
  const target = {
    uuid: domain.uuid,
    name: rebuilds ? machineNames(record.group, spec, record.index).name : domain.name,
  }
  if (rebuilds) planRebuild(draft, machine, spec)
  else if (stops) planRestart(draft, machine)
  if (resizes) planResize(draft, machine, spec)

  for (const disk of wantedDisks(draft.host, { ...record, spec, build: rebuilds ? FUTURE_BUILD : record.build })) {
    if (rebuilds || aspects.includes(disk.role === 'root' ? 'root' : 'disks'))
      checkDisk(draft, disk, spec, target.name, domain)
  }
  const isDropped = ({ role, name }: DiskIdentity): boolean =>
    (role === 'disk' || role === 'volume') &&
    aspects.includes('disks') &&
    !spec[`${role}s`]?.some((entry) => entry.name === name)
  const fates = planFates(draft, machine, (disk) => (rebuilds && isEphemeral(disk)) || isDropped(disk))
  const input = {
    name: domain.name,
    uuid: domain.uuid,
    build: record.build,
    spec,
    aspects,
    ...fates,
    passwordHash: rebuilds ? after.password_hash : undefined,
  }
  draft.steps.push(plannedStep('configure', `${rebuilds ? 'Rebuild' : 'Change'} ${domain.name}`, input))
  if (stops || record.unfinishedSince)
    draft.steps.push(starting(target), ...(after.wait_for_lease ? [waiting(target)] : []))
}

function planRebuild(draft: Draft, machine: Machine, spec: MachineSpec): void {
  const { domain, record, disks } = machine
  draft.say(
    'danger',
    `Rebuilds %s from ${spec.image}, one VM at a time. UUIDs and persistent volumes stay.`,
    domain.name,
  )
  if (!domain.active && !record.unfinishedSince) draft.say('info', 'Leaves %s shut off.', domain.name)
  if (isForeign(machine) || disks.some(({ role, target }) => role === 'foreign' && target === 'vda')) {
    draft.refuse(
      '',
      `${domain.name} boots from a snapshot or a disk that Nodeyard did not make, so it cannot be rebuilt.`,
    )
  }
  checkImage(draft, spec)
  checkIdentity(draft, record.group, record.index, spec, domain)
  planFinalStop(draft, machine)
}

function planRestart(draft: Draft, { domain, record }: Machine): void {
  if (domain.state !== 'running')
    draft.refuse('', `${domain.name} is ${domain.state}, so it cannot shut down cleanly. Start or stop it first.`)
  draft.steps.push(stopping({ ...domain, build: record.build }, 'clean'))
  draft.say(
    'warning',
    'Restarts %s, one VM at a time, with a clean shutdown. UUIDs, MACs and disks stay. A guest that does not shut down is never forced.',
    domain.name,
  )
}

function planResize(draft: Draft, { domain }: Machine, spec: MachineSpec): void {
  const size = sizeOf(spec)
  if (size.vcpu > domain.vcpu || size.memory > domain.memory) checkSize(draft, spec)
  draft.say('info', `Resizes %s to ${describeSize(size)}.`, domain.name)
  if (!domain.active) return
  draft.demand.vcpu += size.vcpu - domain.vcpu
  draft.demand.memory += size.memory - domain.memory
}
