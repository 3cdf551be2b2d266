import type { Connection, Driver } from '@/lib/core/driver'
import { defineKindDriver, type KindDriver } from '@/lib/core/kind-driver'
import { count } from '@/lib/core/words'
import { readHypervisor } from './api/capacity'
import { createVirsh, type Virsh } from './api/client'
import { listUuids } from './api/domains'
import { type Watch, watchEvents } from './api/events'
import { readStorage } from './api/storage'
import { catalog } from './catalog'
import { deleteImage, listImages } from './images/library'
import { uploadImage } from './images/upload'
import { readConsole } from './observe/console'
import { followUps } from './observe/follow-ups'
import { listHost } from './observe/list'
import { HostMemory } from './observe/memory'
import { readGroup } from './observe/read'
import { planCreate } from './plan/create'
import { planCleanUp, planDelete } from './plan/delete'
import { resolveSecrets } from './plan/resolve'
import { planUpdate } from './plan/update'
import { verbPlanners } from './plan/verbs'
import type { HostSettings } from './specs/account'
import { KIND } from './specs/instances'
import type { InstancesSpec } from './specs/schema'
import { createSteps } from './steps'
import { isInStoppedPool } from './steps/discard'
import { verifierOf } from './verify'

const HYPERVISORS = { kvm: 'KVM', qemu: 'software emulation only', none: 'no way to run x86-64 guests' }

async function describeHost(virsh: Virsh): Promise<string> {
  const [name, uuids, hypervisor] = await Promise.all([
    virsh.read('hostname'),
    listUuids(virsh, '--all'),
    readHypervisor(virsh),
  ])
  return `Reached libvirt on ${name.trim()}, with ${count(uuids.length, 'domain')} and ${HYPERVISORS[hypervisor ?? 'none']}.`
}

function instancesDriver(virsh: Virsh, memory: HostMemory): KindDriver {
  return defineKindDriver<InstancesSpec>({
    read: (ref) => readGroup(virsh, memory, ref),
    locate: async ({ patch }) => ({ scope: '', clusterId: null, patch }),
    resolve: (request) => resolveSecrets(virsh, request),
    plan: {
      create: (request) => planCreate(virsh, request),
      update: (request) => planUpdate(virsh, request),
      delete: (request) => planDelete(virsh, request),
      verbs: verbPlanners(virsh),
      cleanUp: (request) => planCleanUp(virsh, request),
    },
  })
}

export const driver: Driver = {
  budgetOf: () => ({ perSecond: 200, burst: 1000 }),

  connect(given, context): Connection {
    const settings = given as HostSettings
    const closing = new AbortController()
    const virsh = createVirsh(settings, context, closing.signal)
    const cues = followUps(closing.signal)
    const memory = new HostMemory()
    let watch: Watch | undefined
    return {
      test: () => describeHost(virsh),
      async list() {
        const listing = await listHost(virsh, memory)
        watch?.retryNow()
        const nodes = listing.resources.flatMap((resource) => resource.nodes ?? [])
        if (nodes.some(({ state, facts }) => state === 'running' && !facts?.address_source)) cues.listAgain()
        return listing
      },
      kinds: { [KIND]: instancesDriver(virsh, memory) },
      catalog: (name, values) => catalog(virsh, name, values),
      steps: createSteps(virsh),
      async presentParts(parts) {
        const storage = await readStorage(virsh)
        return parts
          .filter((part) => storage.volumes.has(part.cloudId) || isInStoppedPool(storage, part))
          .map(({ cloudId }) => cloudId)
      },
      readConsole: (uuid) => readConsole(virsh, uuid),
      listImages: () => listImages(virsh),
      uploadImage: (upload) => uploadImage(virsh, upload),
      deleteImage: (image) => deleteImage(virsh, image),
      watch(cue) {
        const followed = cues.follow(cue)
        watch = watchEvents(
          settings,
          (name) => followed(name ? memory.membership.groupOfName(name) : undefined),
          closing.signal,
        )
      },
      ...verifierOf(virsh),
      close: async () => closing.abort(),
    }
  },
}
