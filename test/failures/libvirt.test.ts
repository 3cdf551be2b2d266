import { describe, vi } from 'vitest'
import { BLANK_IMAGE } from '../libvirt/host'
import { libvirtWorld } from '../libvirt/world'
import { has } from '../needs'
import { describeFailures } from './suite'

vi.mock('@/lib/providers/drivers', async (original) => (await import('./intercept')).interceptAll(await original()))

describe.skipIf(!has('libvirt'))('libvirt', () => {
  describeFailures({
    kind: 'libvirt-instances',
    spec: {
      image: BLANK_IMAGE,
      vcpu: 1,
      memory: 64,
      networks: [{ name: 'no-dhcp' }],
      disks: [{ name: 'data', size_gb: 1 }],
    },
    update: { disks: [{ name: 'data', size_gb: 2 }] },
    isSlow: true,
    start: libvirtWorld,
  })
})
