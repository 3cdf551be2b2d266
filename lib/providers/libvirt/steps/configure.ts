import { CloudError } from '@/lib/core/cloud-error'
import type { Step, StepContext } from '@/lib/core/step'
import { bareDomainXml } from '../build/definitions'
import type { Hypervisor } from '../host/capacity'
import type { Domain } from '../host/domains'
import { groupIdOf } from '../model/groups'
import { machineOf } from '../model/machine'
import type { MachineRecord, MachineSpec } from '../model/record'
import { sizeOf } from '../specs/flavors'
import { machineNames } from '../specs/names'
import type { Virsh } from '../virsh/client'
import { type Aspect, alignment } from './align'
import { convergingStep } from './converge'
import type { Fates } from './discard'

type Wanted = { spec: MachineSpec; passwordHash?: string }
export type ConfigureInput = Wanted & Fates & { name: string; uuid: string; aspects: Aspect[] }
export type CreateInput = Wanted & { group: string; index: number; incarnation?: string; hypervisor: Hypervisor }

/** The step's token and start are the same on each resend, so the names of the disks are too. */
function newBuild({
  token,
  startedAt,
  input,
}: StepContext<Wanted>): Pick<MachineRecord, 'build' | 'builtAt' | 'passwordSalt'> {
  return { build: token.slice(0, 8), builtAt: startedAt, passwordSalt: input.passwordHash?.replace(/\$[^$]*$/, '') }
}

export function createStep(virsh: Virsh): Step {
  return convergingStep<CreateInput>(virsh, (host, context) => {
    const { group, index, spec, hypervisor, incarnation = context.operationId } = context.input
    const groupId = groupIdOf(group)
    const { name } = machineNames(group, spec, index)
    const begun = host.domains.find(({ uuid }) => uuid === context.token)
    if (host.domains.some((other) => other !== begun && other.name === name)) {
      throw new CloudError('conflict', `The host already has a domain named ${name}. It was left alone.`)
    }
    const record = begun?.record ?? {
      uuid: context.token,
      groupId,
      group,
      incarnation,
      index,
      spec,
      ...newBuild(context),
    }
    const domain = begun ?? bareDomain(name, record)
    const { writes, facts } = alignment(virsh, host, domain, record, {
      ...context.input,
      aspects: ['build'],
      destroy: [],
      keep: [],
    })
    const define = () => virsh.writeWithFile(bareDomainXml(name, record, hypervisor), 'define', '--validate')
    const autostart = () => virsh.write('autostart', '--domain', record.uuid)
    if (writes.length > 0) writes.unshift(...(begun ? [] : [define]), autostart)
    return { writes, facts: { ...facts, cloudId: groupId } }
  })
}

function bareDomain(name: string, record: MachineRecord): Domain {
  const { vcpu, memory } = sizeOf(record.spec)
  const off = { state: 'shut off', stateReason: 'unknown', active: false, agentConnected: false }
  return {
    uuid: record.uuid,
    name,
    ...off,
    persistent: true,
    vcpu,
    memory,
    hasAllMemory: true,
    disks: [],
    nics: [],
    record,
  }
}

export function configureStep(virsh: Virsh): Step {
  return convergingStep<ConfigureInput>(virsh, (host, context) => {
    const { input } = context
    const domain = host.domains.find(({ uuid }) => uuid === input.uuid)
    if (!domain) throw new CloudError('not-found', `The VM ${input.name} no longer exists.`)
    const present = machineOf(host, domain).record
    const isNewBuild = input.aspects.includes('build') && present.build !== newBuild(context).build
    return alignment(virsh, host, domain, { ...present, spec: input.spec, ...(isNewBuild && newBuild(context)) }, input)
  })
}
