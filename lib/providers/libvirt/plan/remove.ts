import { describeBytes } from '@/lib/core/words'
import type { Volume } from '../host/storage'
import { usersOf } from '../host/survey'
import { type DiskIdentity, identify, isEphemeral, partOf } from '../model/disks'
import type { Machine } from '../model/machine'
import { plannedStep } from '../steps'
import type { Fates } from '../steps/discard'
import { SHUTDOWN_DEADLINE_MS } from '../steps/power'
import type { Draft } from './draft'
import { stopping } from './power'

/** Decides, and tells the review, what becomes of each disk that leaves a VM. */
export function planFates(draft: Draft, machine: Machine, leaves: (disk: DiskIdentity) => boolean): Fates {
  const fates: Fates = { destroy: [], keep: [] }
  const keep = (volume: Volume): void => {
    fates.keep.push(partOf(volume))
    const isOurs = identify(machine.record, volume.name).role === 'volume'
    const later = isOurs ? ' A later VM of the same number gets its volumes back.' : ''
    draft.say('info', `Keeps %s, with the data, among the leftovers.${later}`, volume.name)
  }
  // By name, not by attachment: a build that broke off may have made a disk and not attached it.
  for (const volume of draft.host.volumes.values()) {
    const disk = identify(machine.record, volume.name)
    if (!isEphemeral(disk) || !leaves(disk)) continue
    if (usersOf(draft.host, volume.path, machine.domain).length > 0) keep(volume)
    else {
      fates.destroy.push(partOf(volume))
      draft.destroyed.push(volume.name)
      const what = disk.role === 'seed' ? 'cloud-init seed' : describeBytes(volume.capacity)
      draft.say(
        'danger',
        `Destroys these disks of ${machine.domain.name}, with their data: %s.`,
        `${volume.name} (${what})`,
      )
    }
  }
  for (const disk of machine.disks.filter(leaves)) {
    if (!disk.volume) {
      const pool = draft.host.pools.find(({ path, active }) => !active && disk.path.startsWith(`${path}/`))
      if (pool) draft.refuse('', `The storage pool ${pool.name} holds ${disk.path}, and is not started.`)
      else if (!isEphemeral(disk)) draft.say('info', 'Leaves alone what no storage pool holds: %s.', disk.path)
    } else if (!isEphemeral(disk)) keep(disk.volume)
  }
  return fates
}

/** Stops a VM whose own disks are about to go. Only data that stays is worth a clean shutdown. */
export function planFinalStop(draft: Draft, { domain, disks, record }: Machine): void {
  if (!domain.active) return
  const isGentle = domain.state === 'running' && !disks.every(isEphemeral)
  draft.steps.push(stopping({ ...domain, build: record.build }, isGentle ? 'clean-then-force' : 'force'))
  if (isGentle) {
    draft.say(
      'info',
      `Shuts down %s cleanly first, and cuts the power after ${SHUTDOWN_DEADLINE_MS / 60_000} minutes.`,
      domain.name,
    )
  }
}

export function planRemoval(draft: Draft, machine: Machine): void {
  const { name, uuid, active, vcpu, memory } = machine.domain
  draft.say('danger', 'Deletes %s.', name)
  planFinalStop(draft, machine)
  draft.steps.push(
    plannedStep('remove', `Delete ${name}`, {
      name,
      uuid,
      build: machine.record.build,
      ...planFates(draft, machine, () => true),
    }),
  )
  if (active) {
    draft.demand.vcpu -= vcpu
    draft.demand.memory -= memory
  }
}
