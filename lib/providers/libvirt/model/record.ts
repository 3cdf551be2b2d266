import * as z from 'zod'
import type { InstancesSpec } from '../specs/schema'

export const RECORD_NAMESPACE = 'urn:nodeyard:machine:1'

/** The fields that libvirt can hold for one VM. The others are secret, Nodeyard's own, or about the group. */
export type MachineSpec = Omit<InstancesSpec, 'number' | 'password' | 'password_hash' | 'metadata' | 'wait_for_lease'>

export function machineSpecOf(spec: InstancesSpec): MachineSpec {
  const { number, password, password_hash, metadata, wait_for_lease, ...held } = spec
  return held
}

const recordSchema = z.object({
  /** The domain's own. virt-clone copies the record, and this keeps the copy from passing for the original. */
  uuid: z.string(),
  groupId: z.string(),
  group: z.string(),
  incarnation: z.string(),
  index: z.int().min(1),
  /** Part of the name of each ephemeral disk, which proves that the disk is this VM's. */
  build: z.string().regex(/^[0-9a-f]{8}$/),
  /** Epoch milliseconds. `null` for a domain that someone else built. */
  builtAt: z.number().nullable(),
  /** Set while a build is under way, and after one that broke off. */
  unfinishedSince: z.number().optional(),
  /** What precedes the digest in the user's password hash: its scheme and salt. */
  passwordSalt: z.string().optional(),
  spec: z.custom<MachineSpec>((spec) => typeof spec === 'object' && spec !== null),
})

/** What a domain carries in its metadata, so that libvirt alone is enough to tell which VMs belong together. */
export type MachineRecord = z.infer<typeof recordSchema>

/** JSON in which every character that means something in XML, or is not ASCII, is a JSON escape. */
export function encodeRecord(record: MachineRecord): string {
  return JSON.stringify(record).replace(
    /[<>&]|[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

export function decodeRecord(text: string | undefined, uuid: string): MachineRecord | null {
  if (text === undefined) return null
  try {
    const record = recordSchema.parse(JSON.parse(text))
    return record.uuid === uuid ? record : null
  } catch {
    // Then it is a stranger's domain, whose disks are all kept.
    return null
  }
}
