import { CloudError } from './cloud-error'
import type { Change } from './diff'
import type { ImageLibrary, ImageRef, ImageUpload } from './images'
import type { JsonObject, Spec } from './json'
import type { Choice } from './kind'
import type { Patch } from './normalise'
import type { Listing, ObservedResource, Part, ResourceRef } from './observation'
import type { Problem } from './problem'
import type { PlannedStep, Step } from './step'

export interface Driver {
  /** Calls nothing yet. `settings` passed the provider's account schema, and its secrets are open. */
  connect(settings: Spec, context: DriverContext): Connection
  /** The account's request budget. */
  requestsPerSecond: number
  /** How many seconds of that budget may be spent at once. Set it where the cloud counts by the minute. */
  burstSeconds?: number
}

export interface DriverContext {
  /** Awaited before every request. It holds the account to its budget, and throws when a write may not be sent. */
  beforeCall(call: { action: string; write: boolean }): Promise<void>
}

/** One account. It reports facts and offers steps; the engine owns order, retries, waiting and status. */
export interface Connection {
  /** Proves that the credentials work, and says in a sentence what they reach. */
  test(): Promise<string>
  /** The whole account, in as few calls as the API allows. Throws when nothing at all could be read. */
  list(): Promise<Listing>
  /** One resource with its nodes, by `cloudId` or else by scope and name. `null` only when it is certainly absent. */
  read(ref: ResourceRef): Promise<ObservedResource | null>
  catalog(name: string, given: JsonObject): Promise<Choice[]>
  /** Works out where the resource that a patch speaks of lives, from the kind's `scopePaths`. */
  locate(request: LocateRequest): Promise<Location>
  /** Rewrites a valid spec in the spellings that `read` uses, so that an alias is not a change. */
  resolve?(request: ResolveRequest): Promise<Resolution>
  /** Checks the rules that need the account, and turns the request into steps. Reads only. */
  plan(request: PlanRequest): Promise<DriverPlan>
  steps: Record<string, Step>
  /** The `cloudId` of each of these parts that still exists. */
  presentParts?(parts: Part[]): Promise<string[]>
  /** The keys and values of a connection Secret. `sensitive` ones hold credentials, and are for admins alone. */
  connectionDetails?(ref: ResourceRef): Promise<{ data: Record<string, string>; sensitive: boolean }>
  /** How to reach a cluster's Kubernetes API. `null` when the provider offers no way. */
  kubernetesAccess?(cluster: ResourceRef): Promise<KubernetesAccess | null>
  /** For a provider that declares `images`. */
  listImages?(): Promise<ImageLibrary>
  /** Never overwrites. What is refused or breaks off leaves nothing that could be taken for an image. */
  uploadImage?(upload: ImageUpload): Promise<void>
  /** Refuses an image that is in use. */
  deleteImage?(image: ImageRef): Promise<void>
  /** Calls `cue` when the account, or just that resource, may have changed, until the connection is closed. */
  watch?(cue: (ref?: ResourceRef) => void): void
  close(): Promise<void>
}

export interface LocateRequest {
  kind: string
  name: string
  /** Normalised, but neither validated nor given defaults. */
  patch: Patch
  /** What the inventory holds of the account's clusters. A driver may trust a match here, and save a call. */
  clusters: Pick<ObservedResource, 'cloudId' | 'cloudName' | 'scope' | 'spec'>[]
}

export type Location =
  | {
      scope: string
      clusterId: string | null
      /** Where the cloud's name is not the resource's own. */
      cloudName?: string
      /** The patch, with its scope fields spelled as `read` spells them. */
      patch: Patch
    }
  | { problems: Problem[] }

export interface ResolveRequest {
  ref: ResourceRef
  spec: Spec
  /** The present spec. `null` when creating. */
  before: Spec | null
}

export interface Resolution {
  spec: Spec
  /** For the review: "Zone 100004 is ap-guangzhou-4." */
  notes?: string[]
  problems?: Problem[]
}

interface Addressed {
  ref: ResourceRef
  /** The name that the user knows it by. */
  name: string
  /** The parts that the resource owns, or that an earlier resource of this name left behind. */
  parts: Part[]
}

interface Existing extends Addressed {
  /** Just read. */
  observed: ObservedResource
  /** What was observed, plus the write-only values last applied. */
  before: Spec
}

export type PlanRequest =
  | (Addressed & {
      action: 'create'
      after: Spec
      /** The resource that this one will replace. Carry over its present size, and settings that we do not model. */
      predecessor?: ObservedResource
    })
  | (Existing & { action: 'update'; after: Spec; changes: Change[] })
  | (Existing & { action: 'delete' })
  | (Existing & { action: 'verb'; verb: string; nodeIds: string[] })
  /** Remove these leftovers. `ref` is the resource that left them. */
  | (Addressed & { action: 'clean-up' })

export type Asking<Action extends PlanRequest['action']> = Extract<PlanRequest, { action: Action }>

/** A sentence for the review. A `danger` destroys something or costs money. */
export type Consequence = { text: string; tone: 'info' | 'warning' | 'danger' }

export type Confirmation = {
  /** What a client repeats to apply: `prepaid`, `destroy:NAME`. */
  id: string
  text: string
  /** Text that a person must type. Without it, a tick is enough. */
  typed?: string
}

export interface DriverPlan {
  /** A blocking one refuses the plan, and the rest is then ignored. */
  problems: Problem[]
  steps: PlannedStep[]
  consequences: Consequence[]
  /** Beyond `destroy:NAME`, which every delete, replacement and destructive verb gets. */
  confirmations?: Confirmation[]
  /** Where `nodesAfter` counts more than the resource's own nodes, as for a cluster that resizes its first pool. */
  nodesBefore?: number
  /** The total number of nodes once it is done. */
  nodesAfter: number
  /** The total that an autoscaler may then raise it to. An account's ceiling on nodes counts this. */
  nodesAtMost?: number
}

export type KubernetesAccess = {
  server: string
  /** Base64, as in a kubeconfig. */
  caData: string
  tlsServerName?: string
} & ({ token: string } | { certData: string; keyData: string })

export function refusedPlan(...problems: Problem[]): DriverPlan {
  return { problems, steps: [], consequences: [], nodesAfter: 0 }
}

export function destroyConfirmation(name: string, text: string): Confirmation {
  return { id: `destroy:${name}`, text, typed: name }
}

/** Looks a catalog up by the name that a field gives. An unknown name is an error, never an empty list. */
export function catalogNamed<Catalog>(catalogs: Record<string, Catalog>, name: string): Catalog {
  const catalog = Object.hasOwn(catalogs, name) ? catalogs[name] : undefined
  if (!catalog) throw new CloudError('invalid', `There is no list of choices named ${name}.`)
  return catalog
}
