import type { Connection, Driver } from '@/lib/core/driver'
import { count } from '@/lib/core/words'
import { catalog } from './catalog'
import { followUps } from './follow-ups'
import { readHypervisor } from './host/capacity'
import { readStorage } from './host/storage'
import { surveyHost } from './host/survey'
import { deleteImage, listImages } from './images/library'
import { uploadImage } from './images/upload'
import { findGroup, groupsOf } from './model/groups'
import { ADDRESS_UNKNOWN, hostFacts, observeGroup } from './model/observe'
import { hashPassword } from './password'
import { plan } from './plan'
import type { HostSettings } from './specs/account'
import { createSteps } from './steps'
import { isOutOfSight } from './steps/discard'
import { createVirsh, rowsOf, type Virsh } from './virsh/client'
import { watchEvents } from './virsh/watch'

const HYPERVISORS = { kvm: 'KVM', qemu: 'software emulation only', none: 'no way to run x86-64 guests' }

async function describeHost(virsh: Virsh): Promise<string> {
  const [name, uuids, hypervisor] = await Promise.all([
    virsh.read('hostname'),
    virsh.read('list', '--all', '--uuid'),
    readHypervisor(virsh),
  ])
  return `Reached libvirt on ${name.trim()}, with ${count(rowsOf(uuids).length, 'domain')} and ${HYPERVISORS[hypervisor ?? 'none']}.`
}

export const driver: Driver = {
  // Each request is a process.
  requestsPerSecond: 50,

  connect(given, context): Connection {
    const settings = given as HostSettings
    const virsh = createVirsh(settings, context)
    const closing = new AbortController()
    const cues = followUps(closing.signal)
    return {
      test: () => describeHost(virsh),
      async list() {
        const host = await surveyHost(virsh, { addresses: true })
        const resources = groupsOf(host).map((group) => observeGroup(host, group))
        if (resources.some(({ nodes }) => nodes?.some(({ reason }) => reason === ADDRESS_UNKNOWN))) cues.lookAgain()
        return { resources, gaps: [], facts: hostFacts(host) }
      },
      async read(ref) {
        const host = await surveyHost(virsh, { addresses: true })
        const group = findGroup(host, ref)
        return group ? observeGroup(host, group) : null
      },
      catalog: (name, values) => catalog(virsh, name, values),
      locate: async ({ patch }) => ({ scope: '', clusterId: null, patch }),
      resolve: (request) => hashPassword(virsh, request),
      plan: (request) => plan(virsh, request),
      steps: createSteps(virsh),
      async presentParts(parts) {
        const storage = await readStorage(virsh)
        return parts
          .filter((part) => storage.volumes.has(part.cloudId) || isOutOfSight(storage, part))
          .map(({ cloudId }) => cloudId)
      },
      listImages: () => listImages(virsh),
      uploadImage: (upload) => uploadImage(virsh, upload),
      deleteImage: (image) => deleteImage(virsh, image),
      watch: (cue) => void watchEvents(settings, cues.follow(cue), closing.signal),
      close: async () => closing.abort(),
    }
  },
}
