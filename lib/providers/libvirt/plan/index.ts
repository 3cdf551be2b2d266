import { touches } from '@/lib/core/diff'
import { type DriverPlan, destroyConfirmation, type PlanRequest, refusedPlan } from '@/lib/core/driver'
import { errorAt } from '@/lib/core/problem'
import { count } from '@/lib/core/words'
import { type Hypervisor, readHypervisor } from '../host/capacity'
import { findVolume } from '../host/storage'
import { surveyHost } from '../host/survey'
import { headerFault, readHeader } from '../images/header'
import { findGroup, type Group } from '../model/groups'
import { isForeign } from '../model/machine'
import type { InstancesSpec } from '../specs/schema'
import { plannedStep } from '../steps'
import { obstacleToDeleting } from '../steps/discard'
import type { Virsh } from '../virsh/client'
import { planAddition } from './add'
import { checkCapacity } from './capacity'
import { planChange } from './change'
import { Draft } from './draft'
import { planPower } from './power'
import { planRemoval } from './remove'

type Update = Extract<PlanRequest, { action: 'update' }>

const OPEN_TO_FOREIGN = ['vcpu', 'memory', 'flavor', 'disks', 'volumes', 'metadata', 'wait_for_lease']

export async function plan(virsh: Virsh, request: PlanRequest): Promise<DriverPlan> {
  const [host, hypervisor] = await Promise.all([surveyHost(virsh, { rescan: true }), readHypervisor(virsh)])
  const draft = new Draft(host)
  const group = findGroup(host, request.ref)
  let nodesAfter = group?.length ?? 0

  if (request.action === 'create') {
    const after = request.after as InstancesSpec
    nodesAfter = after.number ?? 1
    planAddition(draft, after, { group: request.ref.cloudName, indexes: freeIndexes([], nodesAfter), hypervisor })
  } else if (request.action === 'clean-up') {
    for (const part of request.parts) {
      const obstacle = obstacleToDeleting(host, part)
      if (obstacle) draft.refuse('', obstacle)
      draft.say('danger', 'Destroys %s, with the data.', part.label)
      draft.steps.push(plannedStep('delete-volume', `Delete the volume ${part.label}`, { part }))
    }
  } else if (request.action === 'delete') {
    nodesAfter = 0
    for (const machine of group?.toReversed() ?? []) planRemoval(draft, machine)
  } else if (!group) {
    return refusedPlan(errorAt('', `${request.name} no longer exists on the host.`))
  } else if (request.action === 'verb') {
    planVerb(draft, group, request)
  } else {
    nodesAfter = planUpdate(draft, group, request, hypervisor)
  }

  checkCapacity(draft)
  if (buildsAny(draft)) {
    const spec: InstancesSpec = 'after' in request ? request.after : 'before' in request ? request.before : {}
    await checkImageHeader(virsh, draft, spec)
    const isCleared = request.action === 'update' && touches(request.changes, 'password_hash')
    if (group?.[0].record.passwordSalt && !spec.password_hash && !isCleared) {
      draft.say('warning', 'Nodeyard does not hold the password of these VMs, so those that it builds now get none.')
    }
  }
  return draft.finish(nodesAfter)
}

function planVerb(
  draft: Draft,
  group: Group,
  { name, verb, nodeIds, before }: Extract<PlanRequest, { action: 'verb' }>,
): void {
  for (const id of nodeIds) {
    const machine = group.find(({ domain }) => domain.uuid === id)
    if (!machine) draft.refuse('', `${name} has no VM with the id ${id}.`)
    else if (verb === 'rebuild') planChange(draft, machine, before, [], true)
    else planPower(draft, verb, machine.domain, before.wait_for_lease === true)
  }
}

function planUpdate(
  draft: Draft,
  group: Group,
  { name, changes, ...request }: Update,
  hypervisor?: Hypervisor,
): number {
  const after = request.after as InstancesSpec
  const [{ record }] = group
  const changed = changes.map(({ path }) => path)
  const closed = isForeign(group[0]) ? changed.filter((path) => !OPEN_TO_FOREIGN.includes(path)) : []
  for (const path of closed)
    draft.refuse(path, `Nodeyard did not build ${name}, so it can change only its CPUs, memory and further disks.`)
  if (closed.length > 0) return group.length

  const total = changed.includes('number') ? (after.number ?? 1) : group.length
  for (const machine of group.slice(total).reverse()) planRemoval(draft, machine)
  for (const machine of group.slice(0, total)) planChange(draft, machine, after, changed)
  const indexes = freeIndexes(
    group.map((machine) => machine.record.index),
    total - group.length,
  )
  planAddition(draft, after, { group: record.group, indexes, incarnation: record.incarnation, hypervisor })

  if (draft.destroyed.length > 0 || total < group.length) {
    draft.confirmations.push(
      destroyConfirmation(
        name,
        `Destroy ${count(draft.destroyed.length, 'disk')} of ${name}, with the data. Persistent volumes stay.`,
      ),
    )
  }
  return total
}

/** A number that a VM has lost is given out again first. */
function freeIndexes(taken: number[], wanted: number): number[] {
  const free: number[] = []
  for (let index = 1; free.length < wanted; index++) if (!taken.includes(index)) free.push(index)
  return free
}

const buildsAny = ({ steps }: Draft): boolean => steps.some(({ input }) => [input.aspects].flat().includes('build'))

/** libvirt does not report a qcow2 data file, so the header itself is read. */
async function checkImageHeader(
  virsh: Virsh,
  draft: Draft,
  { image = '', images_pool = 'default' }: InstancesSpec,
): Promise<void> {
  const base = findVolume(draft.host, images_pool, image)
  const fault = base?.format === 'qcow2' && headerFault(await readHeader(virsh, base))
  if (fault) draft.refuse('image', `${image} ${fault}`)
}
