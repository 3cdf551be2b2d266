import { CloudError, orNull } from '@/lib/core/cloud-error'
import type { Part } from '@/lib/core/observation'
import type { Billable } from '@/lib/core/price'
import { defineStep, type Step, type StepContext, type StepResult } from '@/lib/core/step'
import { count } from '@/lib/core/words'
import type { Api } from '../api/client'
import { fetchClusters } from '../api/clusters'
import { fetchDisks, fetchMachines, fetchNodes, isPrepaid } from '../api/nodes'
import type { Cbs, Cvm, Native } from '../api/types'
import { billableOf } from '../specs/billables'
import { accepted, waiting } from './results'

/** The machines that a step takes out of a cluster, with their data disks. */
export type RemovedMachines = {
  machineIds: string[]
  diskIds: string[]
  /** No API lists a native machine once it has left its cluster, so the plan describes those that will stay. */
  nativeLeftovers?: Part[]
  destroy: boolean
}

/** When TKE was first seen to list none of the machines. `null` until then. */
export type DetachedAt = number | null

const DESTRUCTION_GRACE_MS = 2 * 60_000
const DAY_MS = 24 * 3600_000
const PREPAID = { refusal: 'It is prepaid. Return it in Tencent’s console, which shows the refund first.' }

function billableMachine({
  Placement,
  InstanceType,
  InstanceChargeType,
  SystemDisk,
  DataDisks,
}: Cvm.Instance): Billable {
  const sized = ({ DiskType, DiskSize }: Cvm.SystemDisk = {}) => ({ DiskType, DiskSize })
  const disks = { SystemDisk: sized(SystemDisk), DataDisks: DataDisks?.map(sized) }
  return billableOf({ machine: { zone: Placement?.Zone, InstanceType, InstanceChargeType, ...disks } })
}

function machinePart(machine: Cvm.Instance): Part {
  const { InstanceId: cloudId = '', InstanceName: name, ExpiredTime: expiry } = machine
  const renews = machine.RenewFlag === 'NOTIFY_AND_AUTO_RENEW' ? ', and renews by itself' : ''
  const note = isPrepaid(machine)
    ? `It keeps billing: it is paid until ${expiry?.slice(0, 10)}${renews}. Return it in the CVM console to stop that.`
    : 'It keeps billing by the hour until it is destroyed.'
  return {
    type: 'machine',
    cloudId,
    label: `${isPrepaid(machine) ? 'Prepaid machine' : 'Machine'} ${name} (${cloudId})`,
    note,
    billed: billableMachine(machine),
    ...(isPrepaid(machine) && { detail: PREPAID }),
  }
}

export const NATIVE_MACHINE = 'native-machine'

export function nativeMachinePart(cloudId: string, { ExpiredTime, RenewFlag }: Native.NativeNodeInfo): Part {
  const paidUntil = (ExpiredTime ?? '').slice(0, 10)
  const renews = RenewFlag === 'NOTIFY_AND_AUTO_RENEW'
  return {
    type: NATIVE_MACHINE,
    cloudId,
    label: `Prepaid native machine ${cloudId}`,
    note: `It keeps billing: it is paid until ${paidUntil}${renews ? ', and renews by itself' : ''}. Return it in the TKE console. Nodeyard cannot see that, and lists it until ${renews ? '' : 'that day, or until '}you clean it up here.`,
    detail: renews ? {} : { paidUntil },
  }
}

/** Without a date that can be read, the machine stays listed. */
const isStillPaid = ({ type, detail }: Pick<Part, 'type' | 'detail'>): boolean =>
  type === NATIVE_MACHINE && !(Date.parse(String(detail?.paidUntil)) + DAY_MS < Date.now())

function diskPart({ DiskId: cloudId = '', DiskType, DiskSize, DiskChargeType }: Cbs.Disk): Part {
  return {
    type: 'disk',
    cloudId,
    label: `Data disk ${cloudId}`,
    note: `Its ${DiskSize} GiB keep billing, and hold its data.`,
    billed: billableOf({ disk: { DiskType, DiskSize } }),
    ...(DiskChargeType === 'PREPAID' && { detail: PREPAID }),
  }
}

/** Waits for CVM to destroy the hourly machines, then reports the machines and disks that still exist as leftovers. */
export async function collectLeftovers(
  api: Api,
  removed: RemovedMachines,
  leftAt: DetachedAt,
): Promise<StepResult<DetachedAt>> {
  const since = leftAt ?? Date.now()
  const machines = [...(await fetchMachines(api, removed.machineIds)).values()]
  const terminating = machines.filter((machine) => removed.destroy && !isPrepaid(machine))
  if (terminating.length > 0 && Date.now() - since < DESTRUCTION_GRACE_MS) {
    return { state: 'running', handle: since, waitingFor: `CVM is destroying ${count(terminating.length, 'machine')}.` }
  }
  const disks = [...(await fetchDisks(api, removed.diskIds)).values()].filter((disk) => !disk.Attached)
  const natives = (removed.nativeLeftovers ?? []).filter(({ cloudId }) => removed.machineIds.includes(cloudId))
  const left = [...natives, ...machines.map(machinePart), ...disks.map(diskPart)]
  if (left.length === 0) return { state: 'done' }
  return { state: 'done', left, note: `${count(left.length, 'leftover keeps', 'leftovers keep')} billing.` }
}

export async function presentParts(api: Api, parts: Pick<Part, 'type' | 'cloudId' | 'detail'>[]): Promise<string[]> {
  const idsOf = (type: string): string[] => parts.filter((part) => part.type === type).map((part) => part.cloudId)
  const [machines, disks] = await Promise.all([fetchMachines(api, idsOf('machine')), fetchDisks(api, idsOf('disk'))])
  return parts
    .filter((part) => machines.has(part.cloudId) || disks.has(part.cloudId) || isStillPaid(part))
    .map(({ cloudId }) => cloudId)
}

export type LeftoverInput = Pick<Part, 'type' | 'cloudId'>

/** Why Nodeyard will not destroy this leftover, if it will not. */
export async function cleanUpRefusal(api: Api, { type, cloudId }: LeftoverInput): Promise<string | undefined> {
  // The first call on a prepaid resource moves it to the recycle bin and a second destroys it, so none is safe to repeat.
  const prepaid = `${cloudId} is prepaid. Return it in Tencent’s console, which shows the refund first. It then leaves this list.`
  if (type === NATIVE_MACHINE) return undefined
  if (type === 'disk') {
    const disk = (await fetchDisks(api, [cloudId])).get(cloudId)
    if (disk?.Attached) return `${cloudId} has been attached to ${disk.InstanceId} since.`
    return disk?.DiskChargeType === 'PREPAID' ? prepaid : undefined
  }
  const machine = (await fetchMachines(api, [cloudId])).get(cloudId)
  if (!machine) return undefined
  if (isPrepaid(machine)) return prepaid
  if (machine.DisableApiTermination) return `${cloudId} has termination protection. Turn it off in the CVM console.`
  for (const { ClusterId, ClusterName } of await fetchClusters(api)) {
    const nodes = await fetchNodes(api, ClusterId, { ids: [cloudId] })
    if (nodes.length > 0) return `${cloudId} is a node of ${ClusterName} now. Remove it there.`
  }
}

export function destroyLeftover(api: Api): Step {
  async function poll(context: StepContext<LeftoverInput>): Promise<StepResult<null>> {
    const { input } = context
    const exists = (await presentParts(api, [input])).length > 0
    return exists
      ? waiting(context, null, `Tencent is destroying ${input.cloudId}.`)
      : { state: 'done', removed: [input.cloudId] }
  }
  return defineStep<LeftoverInput, null>({
    resendable: true,
    async start({ input }) {
      if (input.type === NATIVE_MACHINE) return { state: 'done', removed: [input.cloudId] }
      const refusal = await cleanUpRefusal(api, input)
      if (refusal) throw new CloudError('conflict', refusal)
      const ids = [input.cloudId]
      const sending =
        input.type === 'disk'
          ? api.cbs('TerminateDisks', { DiskIds: ids })
          : api.cvm('TerminateInstances', { InstanceIds: ids })
      return accepted(await orNull(sending), null)
    },
    poll,
    async recover(context) {
      const { type, cloudId } = context.input
      if (type === NATIVE_MACHINE) return { state: 'absent' }
      const isDeleting = (await fetchMachines(api, [cloudId])).get(cloudId)?.InstanceState === 'TERMINATING'
      const result = await poll(context)
      return isDeleting || result.state === 'done' ? result : { state: 'absent' }
    },
  })
}
