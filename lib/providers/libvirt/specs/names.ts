import type { InstancesSpec } from './schema'

export interface MachineNames {
  host: string
  fqdn: string | null
  /** What libvirt calls it. */
  name: string
}

/** Every VM carries its number, even a lone one, so that scaling renames nothing. */
export function machineNames(group: string, spec: InstancesSpec, index: number): MachineNames {
  const prefix = spec.prefix && spec.name_prefix !== false ? `${spec.prefix}-` : ''
  const host = `${prefix}${group}-${index}`
  const fqdn = spec.domain ? `${host}.${spec.domain}` : null
  return { host, fqdn, name: spec.name_fqdn && fqdn ? fqdn : host }
}

export type NetworkEntry = { name: string; mac?: string }

/** A given MAC is the first VM's, and later VMs count up from it. */
export function networksOf(spec: InstancesSpec, index: number): NetworkEntry[] {
  const entries = spec.networks?.length ? spec.networks : [{ name: 'default' }]
  return entries.map(({ name, mac }: NetworkEntry) => ({ name, mac: mac && offsetMac(mac, index - 1) }))
}

function offsetMac(mac: string, offset: number): string {
  const device = (Number.parseInt(mac.slice(9).replaceAll(':', ''), 16) + offset) % 2 ** 24
  return `${mac.slice(0, 8)}${device.toString(16).padStart(6, '0').replace(/../g, ':$&')}`
}
