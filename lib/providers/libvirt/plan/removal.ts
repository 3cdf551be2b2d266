import type { NodeLoss } from '@/lib/core/plan-effects'
import { describeBytes } from '@/lib/core/words'
import type { Domain } from '../api/domains'
import { usersOf } from '../api/host'
import type { Volume } from '../api/storage'
import { plannedStep, workOn } from '../steps'
import type { LeavingDisks } from '../steps/discard'
import { type DiskIdentity, identify, isEphemeral, partOf } from '../wire/disk-names'
import type { Group } from '../wire/groups'
import type { Machine } from '../wire/machine'
import type { PlanBuilder } from './builder'
import { stopping } from './power'

/** Decides, and tells the review, what becomes of each disk that leaves a VM. */
export function planLeavingDisks(
  plan: PlanBuilder,
  machine: Machine,
  leaves: (disk: DiskIdentity) => boolean,
): LeavingDisks {
  const leaving: LeavingDisks = { destroy: [], keep: [] }
  const keep = (volume: Volume): void => {
    leaving.keep.push(partOf(volume))
    const isOurs = identify(machine.record, volume.name).role === 'volume'
    const later = isOurs ? ' A later VM of the same number gets its volumes back.' : ''
    plan.say('info', `Keeps %s, with the data, among the leftovers.${later}`, volume.name)
  }
  // By name, not by attachment: a build that broke off may have made a disk and not attached it.
  for (const volume of plan.host.volumes.values()) {
    const disk = identify(machine.record, volume.name)
    if (!isEphemeral(disk) || !leaves(disk)) continue
    if (usersOf(plan.host, volume.path, machine.domain).length > 0) keep(volume)
    else {
      leaving.destroy.push(partOf(volume))
      const what = disk.role === 'seed' ? 'cloud-init seed' : describeBytes(volume.capacity)
      plan.destroyedDisks.push(`${volume.name} (${what})`)
    }
  }
  for (const disk of machine.disks.filter(leaves)) {
    if (!disk.volume) {
      const pool = plan.host.pools.find(({ path, active }) => !active && disk.path.startsWith(`${path}/`))
      if (pool) plan.refuse('', `The storage pool ${pool.name} holds ${disk.path}, and is not started.`)
      else if (!isEphemeral(disk)) plan.say('info', 'Leaves alone what no storage pool holds: %s.', disk.path)
    } else if (!isEphemeral(disk)) keep(disk.volume)
  }
  return leaving
}

/** Stops a VM whose own disks are about to go. Only data that stays is worth a clean shutdown. */
export function planFinalStop(plan: PlanBuilder, { domain, disks, record }: Machine): void {
  if (!domain.active) return
  const isGentle = domain.state !== 'crashed' && !disks.every(isEphemeral)
  plan.steps.push(stopping({ ...domain, build: record.build }, isGentle ? 'clean' : 'force'))
  if (!isGentle) return
  if (['paused', 'pmsuspended'].includes(domain.state))
    plan.refuse(
      '',
      `${domain.name} is paused, so it cannot finish writing to the disks that stay. Start it, or force it to stop.`,
    )
  plan.say('info', 'Shuts down %s cleanly first. A guest that does not shut down is never forced.', domain.name)
}

/** The state may hold the key to the disks that stay, so it stays too. */
function planTpmState(plan: PlanBuilder, { name, uuid, hasEmulatedTpm, persistent }: Domain): void {
  if (!hasEmulatedTpm) return
  const loss = 'libvirt would destroy its TPM state, which may hold the key to its disks'
  if (!persistent) plan.refuse('', `${name} is transient, so ${loss}. Define it with virsh first.`)
  if (!plan.abilities.canKeepTpm)
    plan.refuse(
      '',
      `${name} cannot be deleted here: before release 8.9, ${loss}. Copy the state, then use virsh undefine.`,
    )
  plan.say('info', `Keeps the TPM state of %s on the host, in /var/lib/libvirt/swtpm/${uuid}.`, name)
}

/** Deletes these VMs of a group, the highest number first. */
export function planRemovals(
  plan: PlanBuilder,
  group: Group,
  leaving: Machine[],
  pickedBy: NodeLoss['pickedBy'],
): void {
  for (const [position, machine] of leaving.toReversed().entries()) {
    const { domain, record } = machine
    const { name, uuid } = domain
    plan.lose(domain, 'deleted', pickedBy)
    planTpmState(plan, domain)
    planFinalStop(plan, machine)
    const input = { name, uuid, build: record.build, ...planLeavingDisks(plan, machine, () => true) }
    const leaves = position < leaving.length - 1 ? { nodes: group.length - position - 1 } : undefined
    plan.steps.push({ ...plannedStep('remove', `Delete ${name}`, input, workOn('remove', domain)), leaves })
    if (!domain.active) continue
    plan.demand.vcpu -= domain.vcpu
    plan.demand.memory -= domain.memory
  }
}
