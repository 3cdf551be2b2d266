import { CloudError } from '@/lib/core/cloud-error'
import { defineStep, type Step, type StepContext, type StepFacts, type StepResult } from '@/lib/core/step'
import { leasesOf } from '../api/addresses'
import { BootHistory } from '../api/boots'
import type { Virsh } from '../api/client'
import { type Domain, readDomain, runArgument } from '../api/domains'
import { readGuest } from '../api/guests'
import { leaseKey, readNetworks } from '../api/networks'
import { ADDRESS_DEADLINE_MS } from '../observe/health'
import { machineContexts, type OneOrMany, sideBySide } from './side-by-side'

const SHUTDOWN_DEADLINE_MS = 3 * 60_000
/** A guest that is still booting does not notice the power button, so it is pressed again, ever less often. */
const pressAgainMs = (waitedMs: number): number => Math.max(1000, waitedMs / 10)

/** A VM that the same operation creates has no UUID yet when it is planned. */
export type Target = {
  name: string
  uuid?: string
  /** The build that the plan saw. It is given where the plan names that build's disks. */
  build?: string
}
export type StopInput = Target & { how: 'clean' | 'force' }
type Stopping = { since: number; pressedAt: number }

async function existing(virsh: Virsh, { name, uuid }: Target): Promise<Domain> {
  const domain = await readDomain(virsh, uuid ?? name)
  if (!domain) throw new CloudError('not-found', `The VM ${name} no longer exists.`)
  return domain
}

/** A rebuild changes no field, so the engine cannot see that it has made a plan stale. */
export function requireBuild({ record }: Domain, { name, build }: Target): void {
  if (build && record && record.build !== build) {
    throw new CloudError('failed', `${name} has been rebuilt since this plan was made. Make a new plan.`)
  }
}

export function stopStep(virsh: Virsh): Step {
  const isOff = async ({ name, uuid }: Target): Promise<boolean> => !(await readDomain(virsh, uuid ?? name))?.active

  /** The guest may finish by itself between our look and our write. */
  async function send(domain: Domain, command: string, ...flags: string[]): Promise<void> {
    try {
      await virsh.write(command, '--domain', runArgument(domain), ...flags)
    } catch (error) {
      if (!(await isOff(domain))) throw error
    }
  }

  async function advance({ input }: StepContext<StopInput>, handle: Stopping): Promise<StepResult<Stopping>> {
    const domain = await readDomain(virsh, input.uuid ?? input.name)
    if (!domain?.active) return { state: 'done' }
    requireBuild(domain, input)
    if (input.how === 'force') {
      await send(domain, 'destroy')
      return { state: 'done' }
    }
    const now = Date.now()
    if (now - handle.since > SHUTDOWN_DEADLINE_MS) {
      throw new CloudError(
        'failed',
        `${input.name} did not shut down within ${SHUTDOWN_DEADLINE_MS / 60_000} minutes, and still runs. Shut it down from inside or force it to stop, then retry.`,
      )
    }
    const isDue = now - handle.pressedAt >= pressAgainMs(now - handle.since)
    if (isDue) await send(domain, 'shutdown', '--mode', 'acpi')
    return {
      state: 'running',
      handle: isDue ? { ...handle, pressedAt: now } : handle,
      waitingFor: `${input.name} to shut down`,
    }
  }

  return defineStep<StopInput, Stopping>({
    resendable: true,
    start: (context) => advance(context, { since: Date.now(), pressedAt: 0 }),
    poll: advance,
    recover: async ({ input }) => ({ state: (await isOff(input)) ? 'done' : 'absent' }),
  })
}

const WAKE_COMMANDS: Record<string, string[]> = {
  running: [],
  paused: ['resume'],
  pmsuspended: ['dompmwakeup'],
  crashed: ['destroy', 'start'],
}

const oldLeasesKey = ({ name }: Target): string => `leases of ${name}`

export function startStep(virsh: Virsh): Step {
  async function start({ input }: StepContext<Target>): Promise<StepFacts> {
    const [domain, networks] = await Promise.all([existing(virsh, input), readNetworks(virsh)])
    for (const command of WAKE_COMMANDS[domain.state] ?? ['start'])
      await virsh.write(command, '--domain', command === 'start' ? domain.uuid : runArgument(domain))
    // A lease from before the boot says nothing about this one.
    const old = domain.active ? [] : domain.nics.flatMap((nic) => leasesOf(nic, networks))
    return { outputs: { [oldLeasesKey(input)]: old.flatMap((lease) => leaseKey(lease) ?? []) } }
  }

  return defineStep<OneOrMany<Target>, null>({
    resendable: true,
    start: async (context) => ({ state: 'done', ...(await sideBySide(machineContexts<Target>(context), start)) }),
    poll: async () => ({ state: 'done' }),
    async recover(context) {
      const domains = await Promise.all(machineContexts<Target>(context).map(({ input }) => existing(virsh, input)))
      return { state: domains.every(({ state }) => state === 'running') ? 'done' : 'absent' }
    },
  })
}

export function waitForAddressStep(virsh: Virsh): Step {
  async function look({ input, outputs }: StepContext<Target>, since: number): Promise<StepResult<number>> {
    const [domain, networks] = await Promise.all([existing(virsh, input), readNetworks(virsh)])
    if (!domain.active) throw new CloudError('failed', `${input.name} stopped before it had an address.`)
    const old = [outputs[oldLeasesKey(input)]].flat()
    const renewed = networks.map((network) => ({
      ...network,
      leases: network.leases.filter((lease) => !old.includes(leaseKey(lease))),
    }))
    const [found] = (await readGuest(virsh, domain, renewed, new BootHistory())).addresses
    if (found) return { state: 'done', note: `${input.name} has the address ${found.address}.` }
    if (Date.now() - since < ADDRESS_DEADLINE_MS) {
      return { state: 'running', handle: since, waitingFor: `${input.name} to get an address` }
    }
    throw new CloudError(
      'failed',
      `${input.name} is running, address unknown after ${ADDRESS_DEADLINE_MS / 60_000} minutes. The VM is kept, and its page shows its console. Check that its image boots, and that libvirt serves DHCP on its network or the image runs a QEMU guest agent.`,
    )
  }

  return defineStep<Target, number>({
    resendable: true,
    start: (context) => look(context, Date.now()),
    poll: look,
    recover: (context) => look(context, Date.now()),
  })
}
