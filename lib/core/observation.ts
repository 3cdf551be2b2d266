import type { JsonObject, Spec } from './json'
import type { Billable } from './price'

export const HEALTHS = ['unhealthy', 'unknown', 'pending', 'stopped', 'healthy'] as const
export type Health = (typeof HEALTHS)[number]

/** Who vouches for a node's health, best first. `machine` means only that it runs with nothing pending. */
export type HealthSource = 'kubernetes' | 'provider' | 'machine'

/** A state word that the driver has never seen is `changing`. */
export const PHASES = ['creating', 'ready', 'changing', 'degraded', 'failed', 'stopped', 'deleting'] as const
export type Phase = (typeof PHASES)[number]

/** A resource's status on the pages: a phase, or that it could not be read lately, or is no longer there. */
export const STATUSES = [...PHASES, 'unknown', 'gone'] as const

export interface ObservedNode {
  /** Unique in the account, and the same from the machine's first listing to its last. */
  cloudId: string
  name: string
  zone: string | null
  /** The provider's own word, as it came. */
  state: string
  health: Health
  healthSource: HealthSource
  /** Why it is not healthy. */
  reason: string | null
  privateIps: string[]
  publicIps: string[]
  machineType: string | null
  /** The Node object's name, where that is not `name`. */
  kubernetesName?: string
  labels?: Record<string, string>
  consoleUrl?: string
  /** Further facts for the node's page and the API, under their documented names. Nothing that ticks, such as uptime. */
  facts?: JsonObject
}

/** Where a resource is. Until it has been created there is no `cloudId`, and the name finds it. */
export type ResourceRef = {
  kind: string
  /** What makes a name unique: a pool's cluster's `cloudId`, a cluster's location, or empty. */
  scope: string
  /** The cloud's name for it. A successor's differs from the name that the user knows. */
  cloudName: string
  cloudId: string | null
}

export interface ObservedResource<S = Spec> extends ResourceRef {
  /** Unique in the account. */
  cloudId: string
  /**
   * Differs once the resource has been deleted and made again, where `cloudId` would not: a creation time, a uid.
   * Several marks may be given, apart by spaces. It is then the same resource while any of them remains.
   */
  incarnation?: string
  /** The name that users address it by, where that is not `cloudName`. */
  name?: string
  /** The `cloudId` of its cluster. */
  clusterId: string | null
  location: string | null
  state: string
  phase: Phase
  /** Why it is degraded or failed. */
  reason: string | null
  /**
   * In the kind's own terms and canonical spellings, with `false` and `0` written out. It leaves out write-only
   * fields, and entries that the cloud adds by itself. `list` and `read` give the same.
   */
  spec: S
  /** Fields of `spec` that come from a read which failed or was partial. The inventory keeps what it knew of them. */
  unreadPaths?: string[]
  /** The total that the cloud is aiming for, over all zones. Zero for a cluster. */
  wantedNodes: number
  /** Its own machines: a cluster lists only those of no pool. `null` when they could not all be read. */
  nodes: ObservedNode[] | null
  /** The list kept changing while its pages were read, so a node that is not among `nodes` may still exist. */
  mayLackNodes?: boolean
  version?: string
  consoleUrl?: string
  /** Outputs and status for its page and the API, under their documented names. Never a secret. */
  outputs?: JsonObject
}

export interface Listing {
  resources: ObservedResource[]
  /** What could not be read, in sentences. While there is any, no missing resource is taken to be gone. */
  gaps: string[]
  /** Facts about the account itself, such as a host's free memory. */
  facts?: JsonObject
}

/** Something made beside a resource (a NAT gateway), or left behind by one (a prepaid machine, a volume). */
export type Part = {
  type: string
  /** Unique in the account. */
  cloudId: string
  label: string
  /** What it costs or holds while it exists, as a sentence. */
  note: string | null
  /** Whatever the driver needs to find and remove it. A text under `refusal` says why the driver never will. */
  detail?: JsonObject
  /** What it is billed for, where the vendor's API prices it. */
  billed?: Billable
}

export type HealthCounts = Record<Health, number>
export type ZoneHealth = HealthCounts & { zone: string | null }
